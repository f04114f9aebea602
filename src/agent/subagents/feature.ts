import { messageOf } from "../../core/errors.ts";
import type { Undo } from "../../core/scope.ts";
import type { Host } from "../../host/host.ts";
import { fixedTool, textResult } from "../../tools/tool.ts";
import { owedReports } from "./owed.ts";

const work = () => import("./tool-work.ts");

/** Longer than any turn, whose own deadline ends the wait. */
const WAIT_TIMEOUT_MS = 24 * 60 * 60_000;

const LOOK_FOR_LOST_MS = 60_000;

async function lookForLostRuns(host: Host): Promise<void> {
  const owed = await owedReports(host).all();
  if (owed.size === 0) return;
  // The start does not wait for a chat app.
  import("./report.ts")
    .then(({ reportLostRuns }) => reportLostRuns(host, owed))
    .catch((error: unknown) => host.scope.log.error(`Lost subagents were not reported: ${messageOf(error)}`));
}

export function addSubagents(host: Host): void {
  let stopLooking: Undo | undefined;
  host.scope.add("service", {
    id: "subagents",
    start() {
      // One of several gateways may die and never start again.
      if (host.cluster.isShared)
        stopLooking = host.cluster.every("subagents", LOOK_FOR_LOST_MS, () => lookForLostRuns(host));
      return lookForLostRuns(host);
    },
    stop: () => stopLooking?.(),
  });
  host.scope.add(
    "tool",
    fixedTool({
      name: "sessions_spawn",
      description: "Hand a task to a subagent, which works on it in a session of its own and reports back.",
      groups: ["sessions"],
      timeoutMs: WAIT_TIMEOUT_MS,
      parameters: {
        type: "object",
        properties: {
          task: { type: "string", description: "All that it needs to know. It cannot see this conversation." },
          label: { type: "string" },
          wait: { type: "boolean", description: "Wait for the report instead of getting it later." },
          agentId: { type: "string" },
          model: { type: "string" },
          runTimeoutSeconds: { type: "number", minimum: 0 },
        },
        required: ["task"],
      },
      run: async (params, call) => (await work()).spawn(host, params, call),
    }),
  );
  host.scope.add(
    "tool",
    fixedTool({
      name: "subagents",
      description: "List this session's subagents, or stop one.",
      groups: ["sessions"],
      parameters: {
        type: "object",
        properties: {
          action: { type: "string", enum: ["list", "kill"] },
          target: { type: "string", description: "A run id, a label, or all." },
        },
      },
      run: async (params, { caller }) => textResult((await work()).manage(host, caller.sessionKey, params)),
    }),
  );
  host.scope.add("command", {
    name: "subagents",
    description: "List this session's subagents, or stop them with: kill ID, kill all",
    acceptsArgs: true,
    immediate: true,
    async run({ args, caller }) {
      const [, action, target] = /^(\S*)\s*(.*)/s.exec(args) ?? [];
      return { text: (await work()).manage(host, caller.sessionKey, { action, target }) };
    },
  });
}
