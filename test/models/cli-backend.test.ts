import path from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { readCliOutput } from "../../src/dialects/openclaw/providers/cli-output.ts";
import { Home, writeFiles } from "../support/home.ts";

const PROGRAM = `
  const args = process.argv.slice(2);
  const stdin = require("node:fs").readFileSync(0, "utf8");
  const prompt = stdin || args.at(-1);
  const fail = (text) => { console.error(text); process.exit(3); };
  if (prompt === "hang") setInterval(() => {}, 1000);
  else if (prompt === "crash") fail("not logged in");
  else if (prompt === "forget") fail("No conversation found");
  else {
    const seen = { args: args.map((arg) => arg.slice(0, 200)), piped: stdin.length, kept: process.env.KEPT, cleared: process.env.CLEARED };
    console.log(JSON.stringify({ result: JSON.stringify(seen), session_id: "s-1", usage: { input_tokens: 9, output_tokens: 4 } }));
  }`;

let home;
const seenFor = async (text, user) => JSON.parse(await home.say(text, { user }));

beforeAll(async () => {
  home = await Home.create({ agents: { defaults: { model: "local/big" } } });
  home.env.CLEARED = "secret";
  const script = path.join(writeFiles(home.root, { "model.cjs": PROGRAM }), "model.cjs");
  const config = {
    command: process.execPath,
    args: [script],
    resumeArgs: [script, "--resume", "{sessionId}"],
    output: "json",
    modelArg: "--model",
    modelAliases: { big: "big-2027" },
    systemPromptArg: "--system",
    env: { KEPT: "yes" },
    clearEnv: ["CLEARED"],
  };
  const backends = [
    { id: "local", config },
    { id: "watched", config: { ...config, reliability: { watchdog: { fresh: { noOutputTimeoutMs: 300 } } } } },
    { id: "absent", config: { command: "no-such-model-program" } },
  ];
  home.plugin("local", {
    register: `for (const backend of ${JSON.stringify(backends)}) api.registerCliBackend(backend);`,
  });
  await home.start();
});

afterAll(() => home.dispose());

it("answers as the model, and resumes its own session", async () => {
  const first = await seenFor("hello", "ann");
  expect(first).toEqual({
    args: ["--model", "big-2027", "--system", expect.any(String), "hello"],
    piped: 0,
    kept: "yes",
  });
  expect((await seenFor("again", "ann")).args).toEqual(["--resume", "s-1", "--model", "big-2027", "again"]);
  expect(await home.say("/usage", { user: "ann" })).toContain("18 tokens in, 8 out");
});

it("starts afresh, with the transcript, when the program has lost the session", async () => {
  await seenFor("hello", "ben");
  const { args } = await seenFor("forget", "ben");
  expect(args).not.toContain("--resume");
  expect(args.at(-1)).toMatch(/^User: hello\n\nAssistant:/);
});

it("passes a message as text, and a long one through stdin", async () => {
  expect((await seenFor("--yolo $(id) {sessionId}")).args.at(-1)).toBe(" --yolo $(id) {sessionId}");
  expect((await seenFor("long ".repeat(30_000).trim())).piped).toBe(149_999);
});

it.each([
  ["watched/big", "hang", /printed nothing for 300 ms/],
  ["local/big", "crash", /status 3: not logged in/],
  ["absent/any", "hi", /no-such-model-program.*Install it/],
  ["local/--help", "hi", /no model/],
])("says what went wrong with %s on %s", async (model, text, words) => {
  await expect(home.say(text, { headers: { "x-openclaw-model": model } })).rejects.toThrow(words);
});

it.each([
  [
    { type: "system", session_id: "s" },
    { type: "assistant", message: { content: [{ type: "text", text: "Hm" }] } },
    { type: "result", result: "Hi" },
  ],
  [
    { type: "thread.started", thread_id: "s" },
    { type: "item.completed", item: { type: "reasoning", text: "Hm" } },
    { type: "item.completed", item: { type: "agent_message", text: "Hi" } },
  ],
  [
    { type: "init", session_id: "s" },
    { type: "message", role: "user", content: "Yo" },
    ...["H", "i"].map((content) => ({ type: "message", role: "assistant", content })),
  ],
])("reads a stream of records (%#)", (...records) => {
  const stdout = ["Loading…", ...records.map((record) => JSON.stringify(record))].join("\r\n");
  expect(readCliOutput(stdout, "jsonl")).toMatchObject({ text: "Hi", sessionId: "s", error: undefined });
});
