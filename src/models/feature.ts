import type { Host } from "../host/host.ts";

export const METHOD_NAMES = [
  "models.list",
  "models.status",
  "models.providers",
  "models.set",
  "models.auth.set",
  "models.auth.remove",
  "models.reload",
] as const;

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
  for (const name of METHOD_NAMES) {
    host.scope.add("method", {
      name,
      handle: async (params) => (await import("./methods.ts")).METHODS[name](host, params),
    });
  }
}
