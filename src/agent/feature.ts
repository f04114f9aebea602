import type { Host } from "../host/host.ts";
import { listAgents } from "./agents.ts";
import type { Command } from "./command.ts";

type CoreCommands = typeof import("./core-commands.ts");

const COMMANDS: [Omit<Command, "run">, keyof CoreCommands][] = [
  [{ name: "status", description: "Show the model, tools and plugins", immediate: true }, "status"],
  [{ name: "help", description: "List the commands", immediate: true }, "help"],
  [{ name: "new", description: "Start a new session", acceptsArgs: true }, "startOver"],
  [{ name: "reset", description: "The same as /new", acceptsArgs: true }, "startOver"],
  [{ name: "stop", description: "Stop the turn that is running", immediate: true }, "stop"],
  [{ name: "model", description: "Show or choose this session's model", acceptsArgs: true }, "model"],
];

const METHODS = { agent: "agent", "chat.send": "send", "chat.abort": "abort", "chat.history": "history" } as const;

export function addAgent(host: Host): void {
  for (const [command, work] of COMMANDS) {
    host.scope.add("command", {
      ...command,
      run: async (call) => (await import("./core-commands.ts"))[work](host, call),
    });
  }
  for (const [name, work] of Object.entries(METHODS)) {
    host.scope.add("method", {
      name,
      handle: async (params, call) => (await import("./methods.ts"))[work](host, params, call),
    });
  }
  host.scope.add("method", {
    name: "plugins.sessionAction",
    handle: async (params) => (await import("../plugins/session-actions.ts")).runSessionAction(host, params),
  });
  host.scope.add("method", {
    name: "agents.list",
    handle() {
      const agents = listAgents(host.config.current);
      return { defaultId: agents[0].id, agents: agents.map(({ id, name }) => ({ id, name })) };
    },
  });
}
