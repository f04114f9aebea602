import { Problem } from "../core/errors.ts";
import type { AssistantMessage, Message, ToolCallPart, ToolResultMessage } from "../core/messages.ts";

export interface LoopParts {
  maxRounds: number;
  signal: AbortSignal;
  /** Asks the model, given what the turn has added so far. */
  ask(messages: readonly Message[]): Promise<AssistantMessage>;
  /** Never rejects: a failure is a result that the model can act on. */
  runTool(call: ToolCallPart): Promise<ToolResultMessage>;
  /** Looks at an answer without tool calls, and may give an instruction to write it again. */
  review(answer: AssistantMessage, messages: readonly Message[]): Promise<string | undefined>;
  /** Called when every tool call so far has its result, so that what is stored can always be sent to a model. */
  save(messages: readonly Message[]): Promise<void>;
}

/** Goes back and forth between the model and its tools until it answers, adding to `messages` as it goes. */
export async function runLoop(messages: Message[], parts: LoopParts): Promise<void> {
  /** A refused draft and the reason, which the model sees once and the transcript never. */
  let revision: Message[] = [];
  for (let round = 1; round <= parts.maxRounds; round++) {
    parts.signal.throwIfAborted();
    const answer = await parts.ask([...messages, ...revision]);
    const calls = answer.content.filter((part) => part.type === "toolCall");
    const instruction = calls.length === 0 ? await parts.review(answer, messages) : undefined;
    revision = instruction ? [answer, { role: "user", content: instruction, timestamp: Date.now() }] : [];
    if (instruction) continue;

    messages.push(answer);
    // One at a time, because a later call often depends on what an earlier one did.
    for (const call of calls) messages.push(await parts.runTool(call));
    await parts.save(messages);
    if (calls.length === 0) return;
  }
  throw new Problem("LIMIT_EXCEEDED", `The model was still calling tools after ${parts.maxRounds} rounds`, {
    fix: "Tell it to go on, or raise agents.defaults.maxRounds.",
  });
}
