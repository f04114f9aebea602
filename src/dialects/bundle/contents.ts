import path from "node:path";
import { isInside, statOf, visibleEntries } from "../../core/files.ts";
import { type Fields, isRecord } from "../../core/values.ts";
import type { BundleContents, BundleFormat } from "../../plugins/bundle.ts";
import { defaultsFrom } from "./claude-settings.ts";
import { BundleFolder } from "./folder.ts";

/** What only the other assistant can run: its name in the manifest, its usual places, and what to call it. */
const FOREIGN_PARTS: [field: string, usual: string[], what: string][] = [
  ["agents", ["agents", ".cursor/agents"], "agent definitions"],
  ["rules", ["rules", ".cursor/rules"], "rules"],
  ["lspServers", [".lsp.json"], "language servers"],
  ["outputStyles", ["output-styles"], "output styles"],
  ["apps", [".app.json"], "app connectors"],
  ["monitors", ["monitors"], "monitors"],
];

export function readContents(root: string, format: BundleFormat, manifest: Fields): BundleContents {
  const folder = new BundleFolder(root, manifest);
  const skills = folder.locate("skills", ["skills"]);
  const skillPaths = skills.length === 0 && statOf(path.join(root, "SKILL.md")) ? [root] : skills;
  const commandPaths = findCommands(folder);
  const hooks = findHooks(folder);
  const mcpFiles = folder.locate("mcpServers", [".mcp.json", "mcp.json"]);
  const serverLists = [...mcpFiles.map((file) => folder.read("mcpServers", file)), ...folder.inline("mcpServers")];
  const settingsFiles = folder.locate("settings", ["settings.json"]);

  const detected = {
    skills: skillPaths.length > 0,
    commands: commandPaths.length > 0,
    hooks: hooks.isDetected,
    mcpServers: serverLists.length > 0,
    settings: settingsFiles.length > 0,
    ...Object.fromEntries(FOREIGN_PARTS.map((part) => [part[0], noteForeign(folder, ...part)])),
  };
  return {
    format,
    capabilities: Object.entries(detected).flatMap(([name, isThere]) => (isThere ? [name] : [])),
    skillPaths,
    commandPaths,
    hookDirs: hooks.dirs,
    mcpServers: Object.assign({}, ...serverLists.map(serversIn)),
    defaults: settingsFiles.map((file) => defaultsFrom(folder.read("settings", file), (why) => folder.note(file, why))),
    notRun: folder.notRun,
    faults: folder.faults,
  };
}

function serversIn({ $schema: _, ...list }: Fields): Fields {
  return [list.mcpServers, list.mcp_servers, list.servers].find(isRecord) ?? list;
}

function noteForeign(folder: BundleFolder, field: string, usual: string[], what: string): boolean {
  const isInline = folder.inline(field).length > 0;
  const places = folder.locate(field, usual);
  if (isInline) folder.notRun.push(`The manifest's "${field}": ${what} are not used.`);
  for (const place of places) folder.note(place, `${what} are not used`);
  return places.length > 0 || isInline;
}

function findCommands(folder: BundleFolder): string[] {
  const places = folder.locate("commands", ["commands", ".cursor/commands"]);
  const misplaced = folder.locate("", [".claude/commands", ".claude-plugin/commands", ".cursor-plugin/commands"]);
  const isFound = (file: string): boolean => places.includes(file) || places.includes(path.dirname(file));
  const tops = [...places, ...misplaced].filter((dir, _, all) => !all.some((top) => top !== dir && isInside(top, dir)));
  for (const file of tops.flatMap(markdownUnder).filter((file) => !isFound(file))) {
    folder.note(file, "a command is found only when it lies directly in commands/, so move it there");
  }
  return places;
}

function markdownUnder(dir: string): string[] {
  return visibleEntries(dir).flatMap((entry) => {
    const file = path.join(dir, entry.name);
    if (entry.isDirectory()) return markdownUnder(file);
    return /\.md$/i.test(entry.name) ? [file] : [];
  });
}

function findHooks(folder: BundleFolder): { dirs: string[]; isDetected: boolean } {
  const places = folder.locate("hooks", ["hooks", "hooks.json", ".cursor/hooks.json"]);
  const within = (place: string): string[] => visibleEntries(place).map(({ name }) => path.join(place, name));
  const candidates = [...new Set([...places, ...places.flatMap(within)])];
  for (const file of candidates.filter((candidate) => candidate.endsWith(".json"))) {
    folder.note(file, "another assistant's hook automation is not run");
  }
  const isInline = folder.inline("hooks").length > 0;
  if (isInline) folder.notRun.push(`The manifest's "hooks": another assistant's hook automation is not run.`);
  const dirs = candidates.filter((dir) => statOf(path.join(dir, "HOOK.md")) && folder.keeps(dir));
  return { dirs, isDetected: places.length > 0 || isInline };
}
