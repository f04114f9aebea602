import type { Command } from "commander";
import { describeApproval } from "../approvals/describe.ts";
import type { Approval } from "../approvals/store.ts";
import type { TurnEvent } from "../core/activity.ts";
import { type Reply, textOf } from "../core/messages.ts";
import { type Fields, memoize, randomId } from "../core/values.ts";
import type { Connection } from "./context.ts";
import { print, write } from "./output.ts";

export interface TurnFlags {
  agent?: string;
  session?: string;
  model?: string;
  thinking?: string;
}

export function addTurnOptions(command: Command): Command {
  return command
    .option("--agent <id>", "which agent answers")
    .option("--session <key>", "which conversation to continue", "main")
    .option("--model <provider/model>", "in place of the session's model")
    .option("--thinking <level>", "how hard the model thinks");
}

export function turnParams(message: string, { agent, session, model, thinking }: TurnFlags): Fields {
  return { message, agentId: agent, sessionKey: session, model, thinking, idempotencyKey: randomId() };
}

/** The runs of this connection whose last line of text is still open. */
const openLinesOf = memoize((connection: Connection) => {
  const open = new Set<unknown>();
  connection.onEvent = (name, payload) => {
    if (name === "approval.requested") showRequest(payload as unknown as Approval);
    if (name !== "turn") return;
    const event = payload as TurnEvent;
    if (event.type === "text") {
      open.add(payload.runId);
      write(event.text);
    } else if (event.type === "toolEnd") {
      const outcome = event.result.isError ? `failed: ${textOf(event.result).split("\n", 1)[0]}` : "ran";
      process.stderr.write(`${open.has(payload.runId) ? "\n" : ""}[${event.name} ${outcome}]\n`);
    }
  };
  return open;
});

export function showRequest(approval: Approval): void {
  const how = `/approve ${approval.id} in a chat, or with: pulseclaw approvals approve ${approval.id}`;
  if (approval.caller.isOwner) process.stderr.write(`${describeApproval(approval)}\nAnswer with ${how}\n`);
}

/** Sends one message, and prints the answer as it arrives. Notes on tools go to stderr. */
export async function takeTurn(connection: Connection, params: Fields): Promise<void> {
  const openLines = openLinesOf(connection);
  const { result } = await connection
    .call<{ result: { payloads: Reply[]; meta: { isCutOff?: boolean } } }>("agent", params)
    .finally(() => openLines.delete(params.idempotencyKey) && write("\n"));
  print(...result.payloads.flatMap(({ mediaUrls = [] }) => mediaUrls));
  if (result.meta.isCutOff) process.stderr.write("[The answer was cut off at the model's limit.]\n");
}
