import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { isInside, statOf, visibleEntries } from "../../../core/files.ts";
import { valueAt } from "../../../core/values.ts";
import type { Plan } from "./plan.ts";
import { CONFIG_NAMES, workspacesOf } from "./source.ts";

const NO_CRON = "Pulseclaw has no scheduler. A heartbeat, or the system's cron with `pulseclaw agent`, can stand in.";
const NO_DEVICES = "Pulseclaw has no device pairing. Clients sign in with the gateway's token.";
const UNSENT = "Messages that OpenClaw has not sent yet stay with it.";

/** Whatever is not named here is copied, because plugins keep their data under names of their own. */
const LEFT_ENTRIES: Record<string, string> = {
  cron: NO_CRON,
  devices: NO_DEVICES,
  nodes: NO_DEVICES,
  identity: NO_DEVICES,
  sessions: "They are in a layout from before OpenClaw had agents.",
  subagents: "The runs of subagents are not taken up again.",
  media: "Conversations keep the pictures that the model saw, and not the files that were sent.",
  memory: "The search index is made again from the notes in the workspace.",
  "delivery-queue": UNSENT,
  hooks: "Hooks run only as part of a plugin or a bundle.",
  browser: "Pulseclaw has no browser tool.",
  canvas: "Pulseclaw has no canvas.",
  sandbox: "Pulseclaw has no sandbox.",
  sandboxes: "Pulseclaw has no sandbox.",
  logs: "They are OpenClaw's own.",
};

const LEFT_TABLES: Record<string, [name: string, why: string]> = {
  cron_jobs: ["scheduled jobs", NO_CRON],
  device_pairing_paired: ["paired devices", NO_DEVICES],
  delivery_queue_entries: ["queued messages", UNSENT],
  mcp_oauth_stores: ["sign-ins to MCP servers", "Give each server a token in its `headers`."],
  plugin_blob_entries: ["files that plugins stored in the database", "Those plugins start without them."],
  current_conversation_bindings: ["chats bound to a session", "Bind them again."],
};

/** Caches, backups and locks, and what another step reads. */
const HOUSEKEEPING =
  /^(cache|tmp|locks|completions|plugin-skills|npm|git|update-check\.json|config-journal.*|exec-approvals\..*|\w+\.json\.(bak|last-good|clobbered).*|gateway.*\.lock)$/;

export function planFiles(plan: Plan): void {
  const { dir, tables } = plan.source;
  for (const { name } of visibleEntries(path.join(dir, "state")))
    if (/^openclaw.*\.sqlite/.test(name)) plan.skipped.add(path.join(dir, "state", name));
  for (const name of readdirSync(dir).sort()) {
    const location = path.join(dir, name);
    if (CONFIG_NAMES.includes(name) || HOUSEKEEPING.test(name) || name === "agents") continue;
    const why = valueAt(LEFT_ENTRIES, [name]) as string | undefined;
    if (!statOf(location)) plan.leave("files", name, "It is a link that leads nowhere.");
    else if (!why) copy(plan, name);
    else if (visibleEntries(location).length > 0) plan.leave("data", name, why);
  }
  for (const { name } of visibleEntries(path.join(dir, "agents"))) planAgentFiles(plan, path.join("agents", name));
  for (const [table, [name, why]] of Object.entries(LEFT_TABLES)) {
    if (tables.count(table) > 0) plan.leave("data", `${name} (${tables.count(table)})`, why);
  }
  copyWhatIsNamed(plan, { ...plan.source.config, logging: undefined, cron: undefined });
  noteOutsideWorkspaces(plan);
}

/** The config may keep a workspace, a plugin or a secret in a folder that is otherwise left behind. */
function copyWhatIsNamed(plan: Plan, value: unknown): void {
  const { source, relocation, copies } = plan;
  if (typeof value === "object") for (const item of Object.values(value ?? {})) copyWhatIsNamed(plan, item);
  if (typeof value !== "string" || relocation.rewrite(value) === value) return;
  const location = relocation.locate(value);
  const name = path.relative(source.dir, location);
  const [top = ""] = name.split(path.sep);
  const isLeft = Object.hasOwn(LEFT_ENTRIES, top) || HOUSEKEEPING.test(top);
  if (isLeft && existsSync(location) && !copies.some((copied) => isInside(copied, name))) copy(plan, name);
}

function copy(plan: Plan, name: string): void {
  const location = path.join(plan.source.dir, name);
  const isSpent = (file: string): boolean =>
    plan.skipped.has(file) ||
    (statOf(file)?.isDirectory() === true && readdirSync(file).every((child) => isSpent(path.join(file, child))));
  if (isSpent(location)) return;
  plan.copies.push(name);
  plan.carry("files", name);
}

function planAgentFiles(plan: Plan, folder: string): void {
  const childrenOf = (parent: string): string[] =>
    visibleEntries(path.join(plan.source.dir, parent)).map(({ name }) => path.join(parent, name));
  for (const name of [...childrenOf(folder), ...childrenOf(path.join(folder, "agent"))]) {
    const base = path.basename(name);
    if (base === "models.json")
      plan.leave("data", name, "Models come from plugins and from models.providers in the config.");
    else if (!/^(agent|sessions|openclaw-agent\.sqlite.*)$/.test(base)) copy(plan, name);
  }
}

function noteOutsideWorkspaces({ source, relocation, notes }: Plan): void {
  for (const dir of new Set(workspacesOf(source).map((written) => relocation.locate(written)))) {
    if (!isInside(source.dir, dir) && existsSync(dir))
      notes.push(`The workspace ${dir} is outside the state folder. It is used where it is, and OpenClaw shares it.`);
  }
}
