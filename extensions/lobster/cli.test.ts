import { chmodSync, existsSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Home, writeFiles } from "../../test/support/home.ts";

let home;
const workflows = (...args) => home.cli(["workflows", ...args]);
const outputOf = async (pipeline) => (await home.json(["workflows", "run", pipeline])).output;

const THREADS = [
  { id: "1", from: "A <a@example.com>", subject: "Hi", labels: ["UNREAD"] },
  { id: "2", from: "noreply@example.com", subject: "Urgent" },
];

beforeAll(async () => {
  home = await Home.create();
  writeFiles(home.root, {
    "greet.lobster": [
      "\uFEFFname: greet",
      "args: { who: { default: world } }",
      "steps:",
      "  - { id: make, run: 'touch ran; echo hello ${who}' }",
      "  - { id: shout, run: tr a-z A-Z, stdin: $make.stdout, approval: Shout it? }",
    ].join("\r\n"),
    "bad.lobster": "steps:\n  - id: a\n    comand: ls\n",
    "bin/gh": `#!/bin/sh\necho '{"number":'$3',"title":"T","url":"u","state":"OPEN"}'`,
    "bin/gog": `#!/bin/sh\nif [ $2 = search ]; then echo '${JSON.stringify({ threads: THREADS })}'; else printf '"%s"' "$*"; fi`,
  });
  for (const name of ["gh", "gog"]) chmodSync(path.join(home.root, "bin", name), 0o755);
  home.env.PATH = `${home.root}/bin:${home.env.PATH}`;
});

afterAll(() => home.dispose());

test("a dry run shows the steps, and neither runs nor trusts the file", async () => {
  const { stdout, code } = await workflows("run", "greet.lobster", "--dry-run");
  expect([code, existsSync(path.join(home.root, "ran"))]).toEqual([0, false]);
  expect(stdout).toMatch(/shout +tr a-z A-Z +waits for a person first/);
  expect((await workflows("show", "greet.lobster")).stdout).toContain("greet (not yet trusted)");
});

test("a run halts, resumes in another process, and is on record", async () => {
  const halted = await workflows("run", "greet.lobster", "--args-json", '{"who":"you"}');
  expect([halted.code, halted.stdout]).toEqual([2, ""]);
  expect(halted.stderr).toContain("hello you");
  const resumed = await workflows("resume", /resume (\S+) --approve/.exec(halted.stderr)[1], "--approve");
  expect([resumed.code, resumed.stdout]).toEqual([0, "HELLO YOU\n"]);

  const { files, runs } = await home.json(["workflows", "list"]);
  expect(files).toMatchObject([
    { file: "bad.lobster", ok: false },
    { name: "greet", isTrusted: true },
  ]);
  expect((await workflows("show", runs[0].id)).stdout).toMatch(
    /greet: ok.*make +ok +[\d.]+ m?s\nshout +ok.*HELLO YOU/s,
  );
});

test("validate names the line and step of a mistake", async () => {
  const { code, stdout, stderr } = await workflows("validate", "greet.lobster", "bad.lobster");
  expect([code, stdout]).toEqual([1, "greet.lobster is valid.\n"]);
  expect(stderr).toContain('bad.lobster, line 3, step "a": "comand" is not a known key.');
});

test("a tool call that waits for a person says so", async () => {
  const running = workflows("run", `openclaw.invoke --tool exec --args-json '{"command":"echo fine"}'`);
  const pending = async () => (await home.json(["approvals", "list"])).approvals;
  await expect.poll(pending).toHaveLength(1);
  const [{ id }] = await pending();
  await home.cli(["approvals", "approve", id]);
  expect(await running).toMatchObject({ code: 0, stderr: expect.stringContaining(`approvals approve ${id}`) });
});

test("a missing program fails the command", async () => {
  expect(await workflows("run", "no-such-program")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("was not found"),
  });
});

test("a pull request is reported only when it has changed", async () => {
  const watch = `workflows.run --name github.pr.monitor.notify --args-json '{"repo":"o/r","pr":7}'`;
  expect(await outputOf(watch)).toMatchObject([{ changed: true, pr: { number: 7 } }]);
  expect(await outputOf(watch)).toEqual([{ kind: "github.pr.monitor.notify", suppressed: true }]);
});

test("mail is searched, sorted and sent through gog", async () => {
  expect(await outputOf("gog.gmail.search | email.triage")).toMatchObject([
    { buckets: { needsReply: ["1"], needsAction: ["2"] } },
  ]);
  expect(await outputOf(`echo '{"to":"a@example.com","body":"Hi"}' | gog.gmail.send`)).toEqual([
    "gmail send --to a@example.com --body Hi --json",
  ]);
});
