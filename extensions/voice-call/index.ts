import { definePluginEntry } from "openclaw/plugin-sdk/plugin-entry";
import { type Fields, Problem } from "openclaw/plugin-sdk/plugin-kit";
import { METHODS, type Method, TOOL_ACTIONS, TOOL_DESCRIPTION, TOOL_PARAMETERS } from "./actions.ts";
import type { Service } from "./service.ts";

export default definePluginEntry({
  id: "voice-call",
  register(api) {
    let service: Promise<Service> | undefined;

    async function act(method: Method, params: Fields, signal?: AbortSignal): Promise<Fields> {
      if (service) return (await service).act(method, params, signal);
      throw new Problem("UNREACHABLE", "Voice calls need a running gateway", {
        fix: 'Start one with "pulseclaw start".',
      });
    }

    api.registerService({
      id: "voice-call",
      async start() {
        service = import("./service.ts").then(({ startService }) => startService(api));
        await service;
      },
      // A service that did not start has said why, and holds nothing.
      stop: async () => (await service?.catch(() => undefined))?.stop(),
    });
    api.registerTool({
      name: "voice_call",
      description: TOOL_DESCRIPTION,
      parameters: TOOL_PARAMETERS,
      // Calls cost money and speak in the owner's name.
      ownerOnly: true,
      // Every wait ends with its call, which has a deadline of its own.
      timeoutMs: Number.POSITIVE_INFINITY,
      async execute(_id: string, { action, ...params }: Fields, signal: AbortSignal) {
        const details = await act(TOOL_ACTIONS[action as keyof typeof TOOL_ACTIONS], params, signal);
        return { content: [{ type: "text", text: JSON.stringify(details) }], details };
      },
    });
    for (const method of METHODS) api.registerGatewayMethod(`voicecall.${method}`, ({ params }) => act(method, params));
    api.registerCli(async ({ program }) => (await import("./cli/commands.ts")).addCommands(program, api.pluginConfig), {
      commands: ["voicecall"],
    });
  },
});
