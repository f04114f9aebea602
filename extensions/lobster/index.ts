import { onApprovalAnswered } from "openclaw/plugin-sdk/approvals";
import { definePluginEntry } from "openclaw/plugin-sdk/plugin-entry";
import { DESCRIPTION, type LobsterParams, PARAMETERS } from "./parameters.ts";

export default definePluginEntry({
  id: "lobster",
  register(api) {
    api.registerTool(
      ({ caller, workspaceDir }) => ({
        name: "lobster",
        description: DESCRIPTION,
        parameters: PARAMETERS,
        // A run has a deadline of its own, which also ends its programs.
        timeoutMs: Number.POSITIVE_INFINITY,
        execute: async (_id: string, params: object, signal: AbortSignal) =>
          (await import("./tool.ts")).callLobster(params as LobsterParams, caller, workspaceDir, signal),
      }),
      { names: ["lobster"], optional: true },
    );
    api.registerCli(async ({ program }) => (await import("./cli/commands.ts")).addCommands(program), {
      commands: ["workflows"],
    });
    onApprovalAnswered(async (id) => (await import("./tool.ts")).continueAnswered(id));
  },
});
