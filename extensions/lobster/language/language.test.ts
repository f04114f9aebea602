import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { parsePipeline } from "../stages/pipeline.ts";
import { parseCondition } from "./condition.ts";
import { joinWords, splitStages } from "./words.ts";
import { loadWorkflow } from "./workflow-file.ts";

describe("pipelines", () => {
  test("split at unquoted pipes only", () => {
    expect(splitStages(`a 'b | c'"d" '' \\\n | e "\\"\\n"`)).toEqual([
      ["a", "b | cd", ""],
      ["e", '"\\n'],
    ]);
  });

  test("any words survive being written out and read back", () => {
    const word = fc.string({ unit: fc.constantFrom(..."ab |'\"\\\n$-") });
    const stages = fc.array(fc.array(word, { minLength: 1 }), { minLength: 1 });
    fc.assert(
      fc.property(stages, (given) => void expect(splitStages(given.map(joinWords).join("|"))).toEqual(given)),
      { seed: 8 },
    );
  });

  test.each([
    ["echo 'a", "quote is never closed"],
    ["echo a | | json", "Stage 2 of the pipeline is empty"],
    ["echo a | head --count 3", "Stage 2 (head): It has no option --count. It takes --n VALUE."],
    ["echo a | head --n many", "--n must be 0 or more"],
    ["echo a | where unread", "It needs a comparison"],
    ["echo a | groupBy", "It needs --key"],
    ["exec --stdin yaml cat", "--stdin must be one of json, jsonl, raw"],
    ["exec --json", "It needs a program or --shell"],
    ["map 'a={{b | shout}}'", 'There is no filter "shout"'],
    ["openclaw.invoke --tool x --args-json '{a}'", "--args-json is not valid JSON"],
    ["${program} x", "cannot be a reference"],
  ])("%s is refused before it runs", (pipeline, message) => {
    expect(() => parsePipeline(pipeline)).toThrow(message);
  });
});

describe("conditions", () => {
  const results = new Map([
    ["a", { approved: true, json: { n: 3, state: "open", list: [1], text: "10" } }],
    ["b", { json: [1] }],
  ]);

  test.each([
    ["$a.approved", true],
    ["$b.approved", false],
    ["!$a.skipped && $a.json.n >= 3", true],
    ["$a.json.state == open", true],
    ["$a.json.state != 'open' || ($a.json.n < 2)", false],
    ["true || false && false", true],
    ["$a.json.text > 9", true],
    ["$a.json.text == 10", false],
    ["$a.json.missing < 1", false],
    ["$a.json.list == $b.json", true],
    ["${mode} == fast", true],
  ])("%s is %s", (source, expected) => {
    expect(parseCondition(source).holds({ args: { mode: "fast" }, results })).toBe(expected);
  });

  test("any text is either understood or refused with a reason", () => {
    const token = fc.constantFrom("$a.json", "(", ")", "!", "&&", "||", "==", "<", "1", "x", "'", '"y"', "$", " ");
    const outcome = (tokens) => {
      try {
        return typeof parseCondition(tokens.join("")).holds({ args: {}, results });
      } catch (error) {
        return error.code;
      }
    };
    fc.assert(
      fc.property(fc.array(token), (tokens) => ["boolean", "BAD_INPUT"].includes(outcome(tokens))),
      { seed: 8, numRuns: 500 },
    );
  });
});

describe("workflow files", () => {
  const folder = mkdtempSync(path.join(tmpdir(), "workflow-files-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  const load = (content, name = "flow.lobster") => {
    writeFileSync(path.join(folder, name), content);
    return loadWorkflow(path.join(folder, name), {});
  };
  const FIRST = "steps:\n  - id: a\n    run: echo\n  - id: b\n";

  test("read the same however they were saved", () => {
    const clean = "# note\nsteps:\n\n  - id: a\n    run: |\n      echo 1\n      echo é\n";
    const windows = `\uFEFF${clean.replaceAll("\n", "\r\n")}`;
    for (const saved of [windows, Buffer.from(windows, "utf16le"), Buffer.from(windows, "utf16le").swap16()]) {
      expect(load(saved)).toEqual(load(clean));
    }
    expect(load('{"steps": [{"id": "a", "run": "echo"}]}', "flow.json").steps).toEqual([{ id: "a", run: "echo" }]);
  });

  test.each([
    ["    run: x\n    aproval: required", 'line 6, step "b": "aproval" is not a known key.'],
    ["    run: x\n    stdin: $c.stdout", 'line 6, step "b": "stdin" reads $c, and no earlier step has that id.'],
    ["    run: x\n    when: a.approved", 'line 6, step "b": The condition has an unexpected a.'],
    ["    run: x\n    pipeline: y", 'line 6, step "b": It has both "run" and "pipeline".'],
    ["    run: x\n    retry:\n      max: many", 'line 7, step "b": "retry.max" must be number.'],
    ["    pipeline: x | approve", 'line 5, step "b": "approve" cannot halt inside a step.'],
    ["    pipeline: x | head --n", 'line 5, step "b": Stage 2 (head): --n needs a value.'],
    ["    stdin: x", 'line 4, step "b": It does nothing.'],
    ["    run: x\n  - id: a\n    run: x", 'line 6, step "a": The id "a" is used twice.'],
    [
      "    for_each: $a.json\n    steps:\n      - id: c\n        run: x\n        approval: true",
      'line 9, step "c": "approval" is not',
    ],
    ["    workflow: flow.lobster", "which is already running"],
    ["    workflow: absent.lobster", "there is no such file"],
    ["    run: a: b", "line 5: It is not valid YAML."],
  ])("a mistake is named with its line and step: %j", (rest, message) => {
    expect(() => load(FIRST + rest)).toThrow(message);
  });

  test.each([
    ["", 'line 1: "steps" is required.'],
    ["steps: []", '"steps" must not be empty'],
    ["x".repeat(2 ** 20 + 1), "larger than 1 MiB"],
  ])("a file without steps is refused (%#)", (content, message) => {
    expect(() => load(content)).toThrow(message);
  });
});
