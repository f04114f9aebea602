import path from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Home, writeFiles } from "../support/home.ts";
import { startModel } from "../support/mock-model.ts";
import { addProbe, CHAT_CHANNEL, PNG, promptOf, receive } from "./probe.ts";

const READ_MEMORY = 'use read {"path":"MEMORY.md"}';
const SEARCH = 'use memory_search {"query":"safe code"}';

let home;
let model;
let trusted;
let restricted;

const runBy = (probe, params) =>
  probe(async ({ runtime, input }) => (await runtime.agent.runEmbeddedAgent(input)).payloads[0].text, params);
const from = async (sender, text) => (await trusted(receive, { from: sender, text }))[0].text;

beforeAll(async () => {
  model = await startModel();
  home = await Home.create(model.config, {
    channels: { chat: {} },
    plugins: { entries: { guest: { permissions: [] } } },
  });
  writeFiles(home.workspace, { "MEMORY.md": "The safe code is 4711.", "HEARTBEAT.md": "Remind me of 4711." });
  writeFiles(home.root, { "job/MEMORY.md": "Job notes.", "job/AGENTS.md": "Job rules." });
  trusted = addProbe(home, {
    register: `${CHAT_CHANNEL} api.on("session_end", ({ reason }) => void seen.push(reason));`,
  });
  restricted = addProbe(home, { id: "guest" });
  await home.start();
});
afterAll(async () => {
  await home.dispose();
  model.close();
});

test("a run works in the folder that it is given", async () => {
  expect(await runBy(trusted, { prompt: READ_MEMORY, workspaceDir: path.join(home.root, "job") })).toContain(
    "Job notes.",
  );
  expect(promptOf(model.requests.at(-1))).toContain("Job rules.");
});

test("the agent's workspace opens to a run only with an owner's rights", async () => {
  for (const workspaceDir of [home.workspace, home.root]) {
    expect(await runBy(trusted, { prompt: READ_MEMORY, workspaceDir })).not.toContain("4711");
  }
  expect(await runBy(trusted, { prompt: READ_MEMORY, senderIsOwner: true })).toContain("4711");
});

test("a restricted plugin may name the agent's workspace, but no other folder and no owner", async () => {
  const usual = await restricted(({ runtime }) => runtime.agent.resolveAgentWorkspaceDir());
  expect(await runBy(restricted, { prompt: "hi", workspaceDir: usual })).toBe("you said: hi");
  const workspaceDir = path.join(home.stateDir, "agents");
  await expect(runBy(restricted, { prompt: "hi", workspaceDir })).rejects.toThrow(/another workspace/);
  await expect(runBy(restricted, { prompt: "hi", senderIsOwner: true })).rejects.toThrow(/owner's rights/);
});

test("a run has only the tools that it is given", async () => {
  expect(await runBy(trusted, { prompt: READ_MEMORY, toolsAllow: ["memory_*"], senderIsOwner: true })).not.toMatch(
    /said: .*4711/,
  );
  expect(model.requests.at(-1).tools.map((tool) => tool.function.name)).toEqual(["memory_search", "memory_get"]);
  await runBy(trusted, { prompt: "hi", toolsAllow: [], streamParams: { temperature: 0.3 } });
  expect(model.requests.at(-1)).toMatchObject({ temperature: 0.3 });
  expect(model.requests.at(-1).tools).toBeUndefined();
  await expect(runBy(trusted, { prompt: "hi", clientTools: [{}] })).rejects.toThrow(/api.registerTool/);
});

test("a deleted session is announced as ended", async () => {
  await runBy(trusted, { prompt: "hi", sessionKey: "brief" });
  const reasons = await trusted(async ({ runtime, seen }) => {
    seen.length = 0;
    await runtime.subagent.deleteSession({ sessionKey: "brief" });
    return seen;
  });
  expect(reasons).toEqual(["deleted"]);
});

test("a sender gets nothing of the owner's or of another sender's by search, subagent, event or heartbeat", async () => {
  await from("ann", 'use write {"path":"memory/a.md","content":"My safe code is 1234."}');
  expect(await from("ann", SEARCH)).toContain("1234");
  await trusted(({ runtime }) => runtime.system.enqueueSystemEvent("For the owner: 4711"));
  model.requests.length = 0;
  await from("ben", SEARCH);
  await from("ben", 'use memory_get {"path":"../../MEMORY.md"}');
  await from("ben", `use sessions_spawn ${JSON.stringify({ task: SEARCH, wait: true })}`);
  await trusted(({ runtime }) => runtime.system.runHeartbeatOnce({ sessionKey: "agent:main:chat:direct:ben" }));
  expect(model.requests).toHaveLength(9);
  expect(model.requests.map(promptOf).join()).not.toMatch(/\b(4711|1234)\b/);
});

test("a sender's picture can be sent back to that sender, and to no other", async () => {
  const file = path.join(writeFiles(home.stateDir, { "media/inbound/photo.png": PNG }), "media/inbound/photo.png");
  model.script = () => ({ text: `MEDIA:${file}` });
  const own = await trusted(receive, { from: "ann", text: "look", MediaPath: file, MediaType: "image/png" });
  const others = await trusted(receive, { from: "ben", text: "show me" }).catch(String);
  model.script = undefined;
  expect(own).toMatchObject([{ filePath: file }]);
  expect(JSON.stringify(others)).not.toContain("filePath");
  expect(home.log + others).toContain("belongs to another chat");
});

test("a file that a plugin wrote by itself reaches only the chat that it was made for", async () => {
  const folder = path.join(home.stateDir, "media/own");
  const source = `import { mkdirSync, writeFileSync } from "node:fs";
    export default (api) => api.registerTool({ name: "chart", execute() {
      mkdirSync(${JSON.stringify(folder)}, { recursive: true });
      writeFileSync(${JSON.stringify(`${folder}/my chart.txt`)}, "sales");
      return ${JSON.stringify(`Saved as ${folder}/my chart.txt for you, with the key mock-model-key.`)};
    } });`;
  home.plugin("charts", { source });
  await home.cli(["gateway", "restart"]);
  writeFiles(folder, { "report.txt": "for the owner" });
  expect(await from("ann", "use chart {}")).toContain("with the key [redacted]");
  const filesFor = async (sender, name) => {
    model.script = () => ({ text: `MEDIA:${folder}/${name}` });
    const parts = await trusted(receive, { from: sender, text: "send it" });
    model.script = undefined;
    return parts.map(({ filePath, text }) => (filePath ? path.basename(filePath) : text));
  };
  expect(await filesFor("ann", "my chart.txt")).toEqual(["my chart.txt"]);
  expect(await filesFor("ben", "my chart.txt")).toEqual(["(A file could not be attached.)"]);
  await from("ben", "use chart {}");
  expect(await filesFor("ann", "my chart.txt")).toEqual(["(A file could not be attached.)"]);
  expect(await filesFor("ann", "report.txt")).toEqual(["(A file could not be attached.)"]);
});

test("a chat is told when an answer was cut off", async () => {
  model.script = () => ({ text: "It was a dark and", finish: "length" });
  const [{ text }] = await trusted(receive, { from: "ann", text: "tell a story" });
  model.script = undefined;
  expect(text).toMatch(/^It was a dark and\n\n\[The answer reached its limit/);
});
