import { afterAll, beforeAll, expect, it } from "vitest";
import { Home, writeFiles } from "../support/home.ts";

const lists = (levels) => `${"[".repeat(levels)}1${"]".repeat(levels)}`;
const STEP = "steps:\n  - id: a\n    run: cat\n";
const SKILL = "workspace/skills/a/SKILL.md";
const WORKFLOW = ["workflows", "validate", "a.lobster"];
const TOO_DEEP = "nested more than 200 levels deep";
const fanOut = Object.fromEntries(
  Array.from({ length: 9 }, (_, at) => [`${at}.json`, at < 8 ? { $include: Array(10).fill(`${at + 1}.json`) } : {}]),
);

let home;

beforeAll(async () => {
  home = await Home.create();
});

afterAll(() => home.dispose());

it.each([
  [
    "includes that multiply",
    { ...fanOut, "openclaw.json": { $include: "0.json" } },
    ["config", "validate"],
    "past the 1000",
  ],
  ["a long file of JSON5", { "openclaw.json": `{a: "${"x".repeat(3e6)}"}` }, ["config", "validate"], "not plain JSON"],
  ["a deep value", {}, ["config", "set", "meta", lists(20_000), "--strict-json"], TOO_DEEP],
  ["a long path", {}, ["config", "set", `meta${".a".repeat(20_000)}`, "1"], "200 keys"],
  [
    "a deep manifest",
    { "extensions/a/openclaw.plugin.json": `{"a": ${lists(20_000)}}` },
    ["plugins", "list"],
    TOO_DEEP,
  ],
  ["deep front matter", { [SKILL]: `---\nargument-hint: ${lists(20_000)}\n---\n` }, ["skills", "list"], TOO_DEEP],
  ["long front matter", { [SKILL]: `---\nname: ${"x".repeat(70_000)}\n---\n` }, ["skills", "list"], "65536 characters"],
  ["a deep workflow", { "a.lobster": `${STEP}    stdin: ${lists(100_000)}` }, WORKFLOW, `line 4: It is ${TOO_DEEP}`],
  ["a workflow's list that holds itself", { "a.lobster": `${STEP}    stdin: &a [*a]` }, WORKFLOW, TOO_DEEP],
  ["a workflow's repeated key", { "a.lobster": `${STEP}    run: ls` }, WORKFLOW, "line 4: It is not valid YAML"],
  [
    "a deep script",
    { "a.lobster": { steps: [{ id: "a", run: "$(".repeat(20_000) }] } },
    ["workflows", "run", "a.lobster"],
    TOO_DEEP,
  ],
  [
    "deep data in a pipeline",
    { "a.json": lists(20_000) },
    ["workflows", "run", "exec --json cat a.json | sort"],
    TOO_DEEP,
  ],
  [
    "filters that multiply",
    {},
    ["workflows", "run", `exec echo a | template --text '{{. ${`| replace a ${"a".repeat(70)}`.repeat(9)}}}'`],
    "A template may make",
  ],
])("refuses %s", async (_name, files, args, message) => {
  writeFiles(home.stateDir, { "openclaw.json": {}, ...files });
  expect((await home.cli(args, { cwd: home.stateDir })).output).toContain(message);
});
