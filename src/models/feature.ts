import type { Host } from "../host/host.ts";

export function addModels(host: Host): void {
  const commands = (): Promise<typeof import("./commands.ts")> => import("./commands.ts");
  host.scope.add("command", {
    name: "think",
    description: "Show or set how hard the model thinks",
    acceptsArgs: true,
    run: async (call) => (await commands()).runThinkCommand(host, call),
  });
  host.scope.add("command", {
    name: "usage",
    description: "Show this session's tokens and cost",
    run: async (call) => (await commands()).runUsageCommand(host, call),
  });
}
