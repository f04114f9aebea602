import type { Host } from "../host/host.ts";
import { fixedTool } from "../tools/tool.ts";
import { execSettingsOf, LONGEST_RUN_SECONDS } from "./settings.ts";

const tool = (): Promise<typeof import("./tool.ts")> => import("./tool.ts");

export function addExec(host: Host): void {
  host.scope.add(
    "tool",
    fixedTool({
      name: "exec",
      description: "Run a shell command and get its output. A person may have to approve it first.",
      parameters: {
        type: "object",
        properties: {
          command: { type: "string", minLength: 1, maxLength: 100_000 },
          workdir: { type: "string", description: "Where to run it, if not in the workspace" },
          env: { type: "object", additionalProperties: { type: "string" }, description: "Variables to add" },
          timeout: { type: "number", minimum: 0, maximum: LONGEST_RUN_SECONDS, description: "In seconds" },
        },
        required: ["command"],
      },
      groups: ["runtime"],
      timeoutMs: (LONGEST_RUN_SECONDS + 10) * 1000,
      isAvailable: ({ agentId }) => execSettingsOf(host.config.current, agentId).security !== "deny",
      // The dispatch has held the arguments to the schema above.
      approval: async (params, caller) => (await tool()).demandFor(host, caller, params as never),
      run: async (params, call) => (await tool()).runCommand(host, params as never, call),
    }),
  );
}
