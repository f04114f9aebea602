import type { Host } from "../host/host.ts";

const commands = (): Promise<typeof import("./commands.ts")> => import("./commands.ts");
const forModel = (): Promise<typeof import("./for-model.ts")> => import("./for-model.ts");

export function addSkills(host: Host): void {
  host.scope.add("tool", { names: ["skill"], tools: async (caller) => (await forModel()).skillTools(host, caller) });
  host.scope.add("promptSection", {
    name: "skills",
    text: async (caller, toolNames) => (await forModel()).skillsSection(host, caller, toolNames),
  });
  host.scope.add("commandSource", { list: async (caller) => (await commands()).skillCommands(host, caller) });
  host.scope.add("command", {
    name: "skill",
    description: "List the skills, or run one",
    acceptsArgs: true,
    run: async (call) => (await commands()).runSkillCommand(host, call),
  });
}
