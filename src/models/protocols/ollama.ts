import { type Message, textOf } from "../../core/messages.ts";
import type { Fields } from "../../core/values.ts";
import { OPENAI_SAMPLING, samplingFields } from "../sampling.ts";
import { bearer, functionToolsOf, maxTokensOf, type Protocol, unlessEmpty } from "./protocol.ts";
import { callsIn, imagesIn } from "./replay.ts";

interface Line {
  message?: {
    content?: string;
    thinking?: string;
    tool_calls?: { id?: string; function: { name: string; arguments?: Fields } }[];
  };
  done?: boolean;
  done_reason?: string;
  prompt_eval_count?: number;
  eval_count?: number;
}

function messageOf(message: Message): Fields {
  const content = textOf(message);
  if (message.role === "assistant") {
    const calls = callsIn(message).map(({ id, name, arguments: given }) => ({
      id,
      function: { name, arguments: given },
    }));
    const thinking = message.content.map((part) => (part.type === "thinking" ? part.thinking : "")).join("");
    return { role: "assistant", content, thinking: thinking || undefined, tool_calls: unlessEmpty(calls) };
  }
  const images = unlessEmpty(imagesIn(message.content).map(({ data }) => data));
  if (message.role === "user") return { role: "user", content, images };
  return { role: "tool", tool_name: message.toolName, tool_call_id: message.toolCallId, content, images };
}

export const ollama: Protocol<Line> = {
  request(request) {
    const { model, systemPrompt, messages, thinking, apiKey } = request;
    const body = {
      model: model.id,
      messages: [...(systemPrompt ? [{ role: "system", content: systemPrompt }] : []), ...messages.map(messageOf)],
      tools: functionToolsOf(request),
      stream: true,
      // Some models take a level, and think as they like if they are only told whether to.
      think: model.reasoning ? (model.thinkingLevelMap?.[thinking] ?? thinking !== "off") : undefined,
      // An overflow is then reported and the session compacted, where the server would drop its oldest messages.
      truncate: false,
      options: {
        // Left alone, the server takes a small window.
        num_ctx: model.contextWindow,
        num_predict: maxTokensOf(request),
        ...samplingFields(request, { ...OPENAI_SAMPLING, logitBias: undefined }),
      },
    };
    return { path: "/api/chat", headers: { authorization: bearer(apiKey) }, body };
  },

  read({ message = {}, done, done_reason, prompt_eval_count, eval_count }, draft) {
    if (message.thinking) draft.addThinking(message.thinking);
    draft.addText(message.content);
    for (const { id, function: called } of message.tool_calls ?? []) {
      draft.startCall(undefined, id, called.name).json = JSON.stringify(called.arguments ?? {});
    }
    if (!done) return;
    draft.countTokens(prompt_eval_count, eval_count);
    draft.complete(done_reason === "length");
  },
};
