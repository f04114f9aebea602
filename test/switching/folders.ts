import { mkdirSync, readdirSync, readFileSync, readlinkSync, symlinkSync } from "node:fs";
import path from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { writtenAnswer } from "../../src/core/messages.ts";
import { writeFiles } from "../support/home.ts";

// Small state folders in the layouts that the two generations of OpenClaw leave behind.

function plugin(folder, id, answer) {
  return {
    [`${folder}/package.json`]: { name: id, version: "1.2.0", openclaw: { extensions: ["./index.js"] } },
    [`${folder}/openclaw.plugin.json`]: { id },
    [`${folder}/index.js`]: `module.exports = (api) => api.registerTool({ name: "${id}", execute: async () => ${answer} });`,
  };
}

const keyStore = (key, id = "mock:default") => ({ profiles: { [id]: { type: "api_key", provider: "mock", key } } });

const said = (id, content) => ({ type: "message", id, message: { role: "user", content, timestamp: 1 } });
const answered = (id, text) => ({ type: "message", id, message: writtenAnswer([{ type: "text", text }], "mock") });
const chain = (...entries) =>
  entries.map((entry, at) => JSON.stringify({ ...entry, parentId: entries[at - 1]?.id ?? null }));

/** A Zstandard frame of one block that is stored as it is. */
function zstd(text) {
  const blockHeader = Buffer.alloc(3);
  blockHeader.writeUIntLE(text.length * 8 + 1, 0, 3);
  return Buffer.concat([Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x20, text.length]), blockHeader, Buffer.from(text)]);
}

function addTable(db, name, ...rows) {
  const columns = Object.keys(rows[0]);
  db.exec(`CREATE TABLE ${name} (${columns})`);
  for (const row of rows)
    db.prepare(`INSERT INTO ${name} VALUES (${columns.map(() => "?")})`).run(...Object.values(row));
}

function writeAgentDatabase(dir) {
  mkdirSync(dir, { recursive: true });
  const db = new DatabaseSync(path.join(dir, "openclaw-agent.sqlite"));
  const lines = chain(
    said("a", "before the reset"),
    { type: "reset", id: "b" },
    said("c", "packed"),
    said("d", "undone"),
    { type: "leaf", id: "e", targetId: "c" },
  );
  addTable(db, "session_nodes", { session_key: "agent:main:main", current_session_id: "one", entry_json: "{}" });
  addTable(
    db,
    "transcript_events",
    ...lines.map((line, seq) => ({
      session_id: "one",
      seq,
      event_json: seq === 2 ? null : line,
      event_zstd: seq === 2 ? zstd(line) : null,
    })),
  );
  db.close();
}

/** Everything is in files. */
export function olderFolder(home, model) {
  const dir = path.join(home.root, ".openclaw");
  const { apiKey: _, ...provider } = model.config.models.providers.mock;
  writeFiles(dir, {
    "openclaw.json": `\uFEFF// My assistant.\r
{\r
  gateway: { port: ${home.port}, auth: { token: "\${MY_TOKEN}" }, http: ${JSON.stringify(home.config.gateway.http)} }, // from .env\r
  agents: { $include: "./parts/agents.json5" },\r
  models: { providers: { mock: ${JSON.stringify(provider)} } },\r
  channels: { "nextcloud-talk": { enabled: false }, discord: { token: "t" } },\r
  plugins: { installs: { greeter: { source: "npm", spec: "greeter", installPath: "${dir}/extensions/greeter" } } },\r
  skills: { load: { extraDirs: ["~/.openclaw/git/skills", "~/.openclaw-other/skills"] } },\r
  browser: { enabled: true },\r
}\r\n`,
    "parts/agents.json5": `{ /* both */ defaults: { model: "mock/small", workspace: "${dir}/workspace" }, list: [{ id: "main" }, { id: "work" }] }`,
    "openclaw.json.bak": "{}",
    ".env": `MY_TOKEN=${home.config.gateway.auth.token}\n`,
    "workspace/MEMORY.md": "The backup script is ~/.openclaw/workspace/backup.sh.",
    "skills/tidy/SKILL.md": "---\nname: tidy\ndescription: Tidies.\n---\n",
    "agents/main/agent/auth-profiles.json": keyStore("key-of-main"),
    "agents/work/agent/auth-profiles.json": keyStore("key-of-work"),
    "agents/main/sessions/sessions.json": {
      "agent:main:main": { sessionId: "one", sessionFile: `${dir}/agents/main/sessions/one.jsonl`, updatedAt: 5 },
      "agent:main:irc:group:#tea": { sessionId: "two", origin: { to: "irc:#Tea" }, thinkingLevel: "high" },
      "agent:main:cron:morning": { sessionId: "one" },
      "agent:main:gone": { sessionId: "three" },
    },
    "agents/main/sessions/one.jsonl": [
      ...chain(said("a", "long ago"), said("b", "still in view"), answered("c", "Noted.")),
      JSON.stringify({ ...said("d", "taken back"), parentId: "c" }),
      JSON.stringify({ type: "compaction", id: "e", parentId: "c", summary: "They like tea.", firstKeptEntryId: "b" }),
      '{"type":"message","id":"f","par',
      JSON.stringify({ ...said("g", "after a crash"), parentId: "f" }),
    ].join("\r\n"),
    "agents/main/sessions/two.jsonl": chain(said("a", "in the group")).join("\n"),
    "credentials/telegram-allowFrom.json": { allowFrom: [42] },
    "credentials/nextcloud-talk-at-home-allowFrom.json": { allowFrom: ["ann"] },
    "credentials/telegram-pairing.json": { requests: [{ id: "99", code: "ABCDEFGH" }] },
    "exec-approvals.json": {
      agents: { "*": { allowlist: [{ pattern: "/usr/bin/uptime" }, { pattern: "~/**/rg" }] } },
    },
    "git/skills/cook/SKILL.md": "---\nname: cook\ndescription: Cooks.\n---\n",
    "cron/jobs.json": { jobs: [{}] },
    "greeter-data/seen.json": ["ann"],
    ...plugin("extensions/greeter", "greeter", '"hello"'),
  });
  symlinkSync(path.join(dir, "skills"), path.join(dir, "workspace/shared"));
  return dir;
}

/** Much is in a database, whose last writes are still in its log. Close the connection when done. */
export function newerFolder(home, model) {
  const dir = path.join(home.root, "backup");
  const madeIn = "/home/someone/.openclaw";
  const project = "npm/projects/counter/node_modules";
  const { apiKey: _, ...provider } = model.config.models.providers.mock;
  writeFiles(dir, {
    "openclaw.json": {
      gateway: { ...home.config.gateway, auth: { token: { source: "store", provider: "default", id: "GATEWAY" } } },
      agents: { defaults: { model: "mock/small" }, entries: { main: { workspace: `${madeIn}/workspace` }, work: {} } },
      models: { providers: { mock: provider } },
      commands: { ownerAllowFrom: ["telegram:42", "*"] },
      tools: { exec: { mode: "full" } },
      plugins: { entries: { anthropic: { config: { sessionCatalog: {} } }, codex: { config: {} } } },
    },
    "workspace/AGENTS.md": "Be brief.",
    [`${project}/word/index.js`]: 'module.exports = "count ";',
    ...plugin(
      `${project}/counter`,
      "counter",
      'require("word") + (await api.runtime.state.openKeyedStore({ namespace: "totals" }).lookup("all"))',
    ),
  });
  symlinkSync(home.root, path.join(dir, project, "openclaw"));
  writeAgentDatabase(path.join(dir, "agents/main/agent"));
  mkdirSync(path.join(dir, "state"));
  const db = new DatabaseSync(path.join(dir, "state/openclaw.sqlite"));
  db.exec("PRAGMA journal_mode = WAL");
  const table = (name, ...rows) => addTable(db, name, ...rows);
  const installRecords = { counter: { source: "npm", spec: "counter", installPath: `${madeIn}/${project}/counter` } };
  table(
    "config_machine_state",
    { state_key: "authProfiles.store", value_json: JSON.stringify(keyStore("shared-key")) },
    { state_key: "plugins.installedIndex", value_json: JSON.stringify({ index: { installRecords } }) },
  );
  table("channel_pairing_allow_entries", { channel_key: "telegram", account_id: "second", entry: "42" });
  table("secret_store_entries", { name: "GATEWAY", value: home.config.gateway.auth.token, deleted_at_ms: null });
  table("exec_approvals_config", { raw_json: JSON.stringify({ agents: { work: { security: "deny" } } }) });
  table("cron_jobs", { id: "morning" });
  const stored = { namespace: "totals", entry_key: "all", value_json: "7", created_at: 1, expires_at: null };
  table("plugin_state_entries", { plugin_id: "counter", ...stored });
  return { dir, db };
}

/** Every path under a folder, with a file's bytes or a link's target. */
export function snapshot(dir, into = {}) {
  for (const entry of readdirSync(dir, { withFileTypes: true })) {
    const file = path.join(dir, entry.name);
    into[file] = entry.isFile() ? readFileSync(file, "latin1") : entry.isSymbolicLink() ? readlinkSync(file) : "";
    if (entry.isDirectory()) snapshot(file, into);
  }
  return into;
}
