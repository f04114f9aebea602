import type { Caller } from "../core/caller.ts";
import type { Fields } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import { fixedTool, type ToolResult } from "../tools/tool.ts";

const path = { type: "string", minLength: 1, description: "Relative to the workspace, or absolute" };
const position = (description: string): Fields => ({ type: "integer", minimum: 1, description });

const FILE_TOOLS = {
  read: {
    description: "Read a text file or an image, or list a folder, in the workspace or in a skill's folder.",
    required: { path },
    optional: {
      offset: position("The first line to read"),
      limit: position("How many lines to read"),
      column: position("Where to start in a very long line"),
    },
  },
  write: {
    description: "Create or replace a file in the workspace. Missing folders are made.",
    required: { path, content: { type: "string" } },
    optional: {},
  },
  edit: {
    description: "Replace an exact piece of text in a file in the workspace.",
    required: { path, oldText: { type: "string", minLength: 1 }, newText: { type: "string" } },
    optional: { replaceAll: { type: "boolean", description: "Needed if oldText occurs more than once" } },
  },
};

async function run(host: Host, name: keyof typeof FILE_TOOLS, params: Fields, caller: Caller): Promise<ToolResult> {
  // The dispatch has held the arguments to the schema above.
  return (await import("./file-tools.ts"))[name](host, caller, params as never);
}

/** The file tools, and the workspace's instruction files in the prompt. */
export function addWorkspace(host: Host): void {
  for (const name of ["read", "write", "edit"] as const) {
    const { description, required, optional } = FILE_TOOLS[name];
    const parameters = { type: "object", properties: { ...required, ...optional }, required: Object.keys(required) };
    host.scope.add(
      "tool",
      fixedTool({
        name,
        description,
        parameters,
        groups: ["fs"],
        run: (params, { caller }) => run(host, name, params, caller),
      }),
    );
  }
  host.scope.add("promptSection", {
    name: "workspace",
    text: async (caller) => (await import("./instructions.ts")).workspaceInstructions(host, caller),
  });
}
