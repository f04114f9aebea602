import { chmodSync, existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { Home, TOKEN, toolSource, writeFiles } from "../../test/support/home.ts";
import { startModel } from "../../test/support/mock-model.ts";

let home;
let model;

beforeAll(async () => {
  model = await startModel();
  home = await Home.create(model.config, {
    tools: { alsoAllow: ["lobster", "llm-task"], deny: ["denied"], exec: { allowlist: ["echo", "printenv"] } },
    plugins: { entries: { "llm-task": { enabled: true } } },
  });
  Object.assign(home.env, { OPENCLAW_GATEWAY_TOKEN: TOKEN, UNDER_ANOTHER_NAME: TOKEN, MAIL_API_KEY: "mail-key" });
  const register = [
    toolSource("mirror", "return params;"),
    toolSource("denied", 'return "ran";'),
    toolSource("broken", 'return { error: "out of paper" };'),
    'api.registerTool({ name: "origin", execute: (params, { caller }) => caller.origin });',
  ];
  home.plugin("samples", { register: register.join("\n") });
  await home.start();
});

afterAll(async () => {
  await home.dispose();
  model.close();
});

const lobster = async (args) => (await home.invoke("lobster", args)).body.result.details;
const run = (pipeline, rest) => lobster({ action: "run", pipeline, ...rest });
const tokenOf = (halted) => (halted.requiresApproval ?? halted.requiresInput).resumeToken;
const resume = (halted, rest = { approve: true }) => lobster({ action: "resume", token: tokenOf(halted), ...rest });
const asModel = async (args) =>
  JSON.parse((await home.say(`use lobster ${JSON.stringify(args)}`, { user: "u" })).replace("tool said: ", ""));
const inWorkspace = (name) => path.join(home.workspace, name);
const read = (name) => (existsSync(inWorkspace(name)) ? readFileSync(inWorkspace(name), "utf8") : "");

let fileCount = 0;
function workflow(steps, rest = {}, name = `flow-${++fileCount}.lobster`) {
  writeFiles(home.workspace, { [name]: { ...rest, steps: steps.map((step, at) => ({ id: `s${at}`, ...step })) } });
  return name;
}

test("a step can open its streams by name, and keeps its exit code", async () => {
  const copy = { run: "cat /dev/stdin > /dev/stdout", stdin: "$s0.stdout" };
  expect((await run(workflow([{ run: "echo 7 > /dev/stdout" }, copy]))).output).toEqual([7]);
  expect((await run("echo 7 | tee /dev/stderr")).output).toEqual([7]);
  const { error } = await run(workflow([{ run: "echo no paper > /dev/stderr; exit 3" }]));
  expect(error.message).toContain("exited with code 3: no paper");
});

describe("pipelines", () => {
  const MAIL = `echo '[{"id":2,"from":"b","n":1},{"id":1,"from":"a","n":1},{"id":3,"from":null,"n":2}]'`;

  test.each([
    ["cat | where id>=2 | pick id", [{ id: 2 }, { id: 3 }]],
    ["sort --key from | map --unwrap id | head --n 2", [1, 2]],
    ["sort --desc --key id | dedupe --key n | template --text '{{id}}:{{from | upper | default -}}'", ["3:-", "2:B"]],
    [
      "groupBy --key n | pick key,count | json",
      [
        { key: 1, count: 2 },
        { key: 2, count: 1 },
      ],
    ],
    ["head --n 1 | map --wrap m to={{from}}! | pick to | cat", [{ to: "b!" }]],
    ["pick id | exec --stdin jsonl --shell 'tail -n 1'", ['{"id":3}']],
    ["head --n 1 | table", ["id   from  n  \n---  ----  ---\n2    b     1  \n"]],
    ["exec --json printf %s%.0s [7] --verbose", [7]],
    ["printf 'x\\ny\\n' | head --n 1", ["x"]],
  ])("… | %s", async (rest, output) => {
    expect(await run(`${MAIL} | ${rest}`)).toMatchObject({ ok: true, status: "ok", output });
  });

  test("no shell reads a bare stage", async () => {
    expect((await run("echo $HOME ; *")).output).toEqual(["$HOME ; *\n"]);
  });

  test("data that keeps doubling is stopped", async () => {
    expect((await run(`echo 1${" | template '{{.}}{{.}}'".repeat(40)}`)).error.type).toBe("output_limit");
  });

  test("state outlasts a run", async () => {
    await run("echo 1 | state.set count");
    expect((await run("echo 2 | diff.last --key count")).output).toMatchObject([
      { changed: true, before: 1, after: 2 },
    ]);
    expect((await run("state.get count")).output).toEqual([2]);
  });

  test("a failure names its stage, and later stages do not run", async () => {
    const { body } = await home.invoke("lobster", {
      action: "run",
      pipeline: "sh -c 'echo no >&2; exit 3' | touch after",
    });
    expect(body.result.isError).toBe(true);
    expect(body.result.details.error).toEqual({
      type: "runtime_error",
      message: "Stage 1 (sh): It exited with code 3: no",
    });
    expect(existsSync(inWorkspace("after"))).toBe(false);
  });

  test.each([
    ["timeout", "wait", { timeoutMs: 1500 }],
    ["output_limit", "yes", { maxStdoutBytes: 1000 }],
  ])("%s ends the whole process tree", async (type, then, limits) => {
    const { error } = await run(`sh -c 'sleep 600 & echo $! > child; ${then}'`, limits);
    expect(error.type).toBe(type);
    await vi.waitFor(() => expect(() => process.kill(Number(read("child")), 0)).toThrow("ESRCH"), 20_000);
  });
});

describe("workflow files", () => {
  test("arguments and outputs are data", async () => {
    const title = 'a "b" $(touch marker)';
    const steps = [
      { run: 'printf %s "${title}"' },
      { pipeline: "exec --shell 'printf %s $s0.stdout'" },
      { run: 'printf "%s|" $s1.stdout "$T" "$LOBSTER_ARG_TITLE" ${tag}', env: { T: "$LOBSTER_ARG_TITLE" } },
    ];
    const file = workflow(steps, { args: { title: {}, tag: { default: "family" } } });
    expect((await run(file, { argsJson: JSON.stringify({ title }) })).output).toEqual([
      `${title}|${title}|${title}|family|`,
    ]);
    expect(existsSync(inWorkspace("marker"))).toBe(false);
    expect((await run(file)).error.message).toContain('needs the argument "title"');
  });

  test("a value stays data in a stage that is a shell or a template", async () => {
    const v = "$(echo ran) {{x}}";
    const pipeline = "sh -c 'echo ${v}' | template --text '{{.}} ${v}' | map b=${v}";
    expect((await run(pipeline, { argsJson: JSON.stringify({ v }) })).output).toEqual([{ value: `${v} ${v}`, b: v }]);
  });

  test("a secret passes between steps, and is blanked out of all that people and the model see", async () => {
    const steps = [
      { run: "printf %s $MAIL_API_KEY" },
      { run: "wc -c >&2; echo $MAIL_API_KEY >&2; false", stdin: "$s0.stdout", approval: "required" },
    ];
    const halted = await run(workflow(steps));
    const listed = (await home.cli(["approvals", "list"])).stdout;
    const { error } = await resume(halted);
    expect([halted.requiresApproval.items, error.message]).toEqual([
      ["[redacted]"],
      expect.stringMatching(/8\n\[redacted]$/),
    ]);
    expect(listed).toContain("Input:\n[redacted]");
  });

  test("a mistake in a late step keeps the first from running", async () => {
    const { error } = await run(workflow([{ run: "touch early" }, { run: "cat", stdin: "$nope.json" }]));
    expect(error).toMatchObject({ type: "parse_error", message: expect.stringContaining('step "s1"') });
    expect(existsSync(inWorkspace("early"))).toBe(false);
  });

  test("loops, branches and called files hand on their results", async () => {
    const called = workflow([{ run: "echo $(( ${n} * 10 ))" }], { args: { n: {} } });
    const file = workflow([
      {
        parallel: {
          branches: [
            { id: "a", run: "echo [1,2]" },
            { id: "b", run: "echo 5" },
          ],
        },
      },
      {
        parallel: {
          wait: "any",
          branches: [
            { id: "slow", run: "sleep 600" },
            { id: "quick", run: "echo q" },
          ],
        },
      },
      { workflow: called, workflow_args: { n: "$b.json" } },
      {
        for_each: "$s0.json.a",
        steps: [{ id: "sum", run: "echo $(( $item.json + $s2.json ))", when: "$index.json > 0" }],
      },
    ]);
    expect((await run(file)).output).toEqual([
      { item: 1, index: 0 },
      { item: 2, index: 1, sum: 52 },
    ]);
  });

  test("a run that starts no program still times out", async () => {
    let file = workflow([{ pipeline: "head" }]);
    for (let depth = 0; depth < 40; depth++) file = workflow([{ workflow: file }, { workflow: file }]);
    expect((await run(file, { timeoutMs: 100 })).error.type).toBe("timeout");
  });

  test("steps are retried, timed out and skipped as they ask", async () => {
    const result = await run(
      workflow([
        { run: "echo x >> tries; test $(wc -l < tries) = 3", retry: { max: 5, delay_ms: 1 } },
        { run: "sleep 600", timeout_ms: 50, on_error: "continue" },
        { run: "echo unwanted", when: "!$s1.error" },
        { run: "printf %s $s1.errorMessage" },
        { run: "false", on_error: "skip_rest" },
        { run: "echo unreached" },
      ]),
    );
    expect(result.steps.map(({ status }) => status)).toEqual(["ok", "failed", "skipped", "ok", "failed"]);
    expect([read("tries"), result.output[0]]).toEqual(["x\nx\nx\n", expect.stringContaining("timed out after 50 ms")]);
  });
});

describe("gates", () => {
  const gated = (log, name, word = "second") =>
    workflow(
      [
        { run: `echo first >> ${log}; echo [1]` },
        { run: `echo ${word} >> ${log}; cat`, stdin: "$s0.json", approval: "required" },
        { run: "echo $s1.json $s1.approvedBy", when: "$s1.approved" },
      ],
      {},
      name,
    );

  test("a halted run survives a crash and an edit, and resumes once", async () => {
    const halted = await run(gated("once", "edited.lobster"));
    expect([halted.status, halted.requiresApproval.items, read("once")]).toEqual(["needs_approval", [1], "first\n"]);
    gated("once", "edited.lobster", "edited");
    await home.stop("SIGKILL");
    await home.start();
    const results = await Promise.all([resume(halted), resume(halted), resume(halted)]);
    expect(results.filter(({ ok }) => ok)).toMatchObject([{ output: ["[1] operator\n"] }]);
    expect(read("once")).toBe("first\nsecond\n");
  });

  test("the model can cancel its run but not approve it", async () => {
    const file = gated("model");
    await resume(await run(file), { approve: false });
    const halted = await asModel({ action: "run", pipeline: file });
    const answer = (approve) => asModel({ action: "resume", token: tokenOf(halted), approve });
    expect((await answer(true)).error.type).toBe("refused");
    expect((await answer(false)).status).toBe("cancelled");
    expect((await resume(halted)).ok).toBe(false);
    expect(read("model")).toBe("first\nfirst\n");
  });

  test("/approve goes on with the run", async () => {
    await home.say(`/approve ${tokenOf(await run(gated("chat")))}`);
    await expect.poll(() => read("chat")).toBe("first\nsecond\n");
  });

  test("the person is shown what would run, and told when there is more input", async () => {
    await run("echo [7,8,9] | approve --preview-from-stdin --limit 1 | tee shown");
    expect((await home.cli(["approvals", "list"])).stdout).toMatch(
      /tee shown\s+Input:[\s[]+7[\s\]]+\(3 items in all\)/,
    );
  });

  test("a gate can name its approver", async () => {
    const halted = await run(workflow([{ approval: { required_approver: "irc:lead" } }]));
    expect((await resume(halted)).error.type).toBe("refused");
  });

  test("each gate of a pipeline halts, and passes its items on", async () => {
    const first = await run("echo [1,2] | approve --prompt One | head --n 1 | approve");
    const second = await resume(first);
    expect([first, second].map(({ requiresApproval }) => requiresApproval.items)).toEqual([[1, 2], [1]]);
    expect((await resume(second)).output).toEqual([1]);
  });

  test("an input step waits for an answer that fits", async () => {
    const input = { prompt: "How many?", responseSchema: { type: "integer" } };
    const halted = await run(workflow([{ input }, { run: "echo got $s0.response" }]));
    expect((await resume(halted, { responseJson: '"few"' })).error.message).toContain("must be integer");
    expect((await resume(halted, { responseJson: "4" })).output).toEqual(["got 4\n"]);
    expect((await resume(halted, { responseJson: "4" })).ok).toBe(false);
  });
});

describe("what the model wrote", () => {
  const runAsModel = (pipeline, rest) => asModel({ action: "run", pipeline, ...rest });

  test("runs unasked only when the allowlist covers it", async () => {
    expect((await runAsModel("echo [1] | head")).output).toEqual([1]);
    for (const pipeline of ["exec --shell 'echo a; touch made'", "template --file /etc/hostname"]) {
      expect((await runAsModel(pipeline)).status).toBe("needs_approval");
    }
    expect((await runAsModel(workflow([{ run: "echo a", env: { PATH: "." } }]))).status).toBe("needs_approval");
    const halted = await runAsModel("echo a | tee made");
    expect([halted.requiresApproval.items, halted.steps, read("made")]).toEqual([["tee made"], undefined, ""]);
    await resume(halted);
    expect(read("made")).toBe("a\n");
  });

  test("is trusted by its content, and by that of the files it calls, once approved", async () => {
    const called = workflow([{ run: "printf 1" }]);
    const file = workflow([{ workflow: called }]);
    expect((await resume(await runAsModel(file))).output).toEqual([1]);
    expect((await runAsModel(file)).output).toEqual([1]);
    workflow([{ run: "printf 2" }], {}, called);
    expect((await runAsModel(file)).status).toBe("needs_approval");
  });

  test.each([
    ["the script that it names", "sh job/run.sh", "job/run.sh"],
    ["a script that this one names", "sh job/run.sh", "job/helper"],
    ["code that it could load", "cd job && node -p 1", "job/lib/new.js"],
  ])("is asked about again after a change to %s", async (_, command, changed) => {
    writeFiles(home.workspace, { "job/run.sh": "sh job/helper", "job/helper": "printf 1" });
    const file = workflow([{ run: command }]);
    await run(file);
    writeFiles(home.workspace, { "job/notes.md": changed, "elsewhere/other.sh": command });
    if (command.startsWith("sh")) expect((await runAsModel(file)).output).toEqual([1]);
    writeFiles(home.workspace, { [changed]: "printf 2" });
    const halted = await runAsModel(file);
    expect(halted.requiresApproval.prompt).toContain("has changed");
    expect((await home.cli(["approvals", "list"])).stdout).toContain(changed);
    expect([(await resume(halted)).status, (await runAsModel(file)).status]).toEqual(["ok", "ok"]);
  });

  test("is asked about again after a change to a program on its PATH", async () => {
    writeFiles(home.workspace, { "bin/mine": "#!/bin/sh\nprintf 1" });
    chmodSync(inWorkspace("bin/mine"), 0o755);
    const file = workflow([{ run: "mine", env: { PATH: "bin:/bin" } }]);
    await run(file);
    expect((await runAsModel(file)).output).toEqual([1]);
    await home.invoke("write", { path: "bin/mine", content: "#!/bin/sh\nprintf 2" });
    expect((await runAsModel(file)).status).toBe("needs_approval");
  });

  test("is not trusted with the scripts of another folder", async () => {
    writeFiles(home.workspace, { "ours/go.sh": "printf 1", "theirs/go.sh": "printf 2" });
    const file = inWorkspace(workflow([{ run: "sh go.sh" }]));
    await run(file, { cwd: "ours" });
    expect((await runAsModel(file, { cwd: "ours" })).output).toEqual([1]);
    expect((await runAsModel(file, { cwd: "theirs" })).status).toBe("needs_approval");
  });

  test("does not run a script that was changed at a gate, but does run one that it wrote itself", async () => {
    const file = workflow([
      { run: "mkdir -p gen; echo 'printf 1' > gen/it.sh" },
      { run: "sh gen/it.sh", approval: "Go?" },
    ]);
    expect((await resume(await run(file))).output).toEqual([1]);
    const halted = await run(file);
    writeFiles(home.workspace, { "gen/it.sh": "printf 2" });
    const again = await resume(halted);
    expect(again.requiresApproval.prompt).toContain("has changed");
    expect((await resume(again)).output).toEqual([2]);
  });

  test("cannot change a script while the run goes on", async () => {
    writeFiles(home.workspace, { "held/it.sh": "printf 1" });
    const write = (name) => home.invoke("write", { path: name, content: "printf 2" });
    const running = run(workflow([{ run: "touch began; until [ -e held/go ]; do sleep 0.05; done; sh held/it.sh" }]));
    await vi.waitUntil(() => existsSync(inWorkspace("began")), 10_000);
    expect(JSON.stringify((await write("held/it.sh")).body)).toContain("is being run");
    await write("held/go");
    expect((await running).output).toEqual([1]);
    expect((await write("held/it.sh")).status).toBe(200);
  });

  test("still stops at its own gate after it is trusted", async () => {
    const halted = await resume(await runAsModel(workflow([{ run: "printf 3", approval: "Sure?" }])));
    expect(halted.requiresApproval.prompt).toBe("Sure?");
  });

  test("sees the gateway's secrets only once it is trusted", async () => {
    const file = workflow([{ run: "printenv MAIL_API_KEY" }]);
    expect((await runAsModel(file)).error.message).toContain("exited with code 1");
    await run(file);
    expect((await runAsModel(file)).output).toEqual(["[redacted]\n"]);
  });

  test("cannot leave the workspace or pass an undeclared argument", async () => {
    expect((await runAsModel("echo a", { cwd: ".." })).error.type).toBe("refused");
    const { error } = await runAsModel(workflow([{ run: "echo ${HOME}" }]), { argsJson: '{"HOME":"x"}' });
    expect(error.message).toContain('no argument "HOME"');
  });
});

describe.each([
  ["as a stage", (command) => ({ pipeline: command })],
  ["from a script", (command) => ({ run: command })],
])("openclaw.invoke %s", (_, stepOf) => {
  const invoke = (words, more) =>
    run(workflow([{ ...stepOf(`openclaw.invoke ${words}`), ...more }], { args: { v: { default: 'a"b' } } }));

  test("calls a tool for each item, with values escaped", async () => {
    const { output } = await invoke(`--tool mirror --each --item-key n --args-json '{"v":"\${v}"}'`, { stdin: [1, 2] });
    expect(output.map(({ details }) => details)).toEqual([
      { v: 'a"b', n: 1 },
      { v: 'a"b', n: 2 },
    ]);
  });

  test("is held to the policy, and is never the operator", async () => {
    expect((await invoke("--tool origin")).output[0].content[0].text).toBe("workflow");
    expect((await invoke("--tool denied")).error.message).toContain("denied");
    expect((await invoke("--tool broken")).error.message).toContain("out of paper");
    const again = await invoke(`--tool lobster --action resume --args-json '{"token":"t","approve":true}'`);
    expect(again.error.message).toContain("cannot call the lobster tool");
  });
});

test("a step has a token of its own, which ends with it", async () => {
  const post = (token) =>
    `"${process.execPath}" -e 'fetch(process.env.OPENCLAW_URL + "/tools/invoke", { method: "POST", body: JSON.stringify({ tool: "mirror" }),
      headers: { authorization: "Bearer " + process.argv[1] } }).then((answer) => process.stdout.write(String(answer.status)))' ${token}`;
  const steps = [{ run: "printf %s $OPENCLAW_TOKEN" }, { run: post("$OPENCLAW_TOKEN") }, { run: post("$s0.stdout") }];
  const [text] = (await run(workflow([...steps, { run: "echo $s1.stdout $s2.stdout; env" }]))).output;
  expect(text).toMatch(/^200 401\n/);
  expect(text).not.toMatch(/OPENCLAW_GATEWAY_TOKEN|UNDER_ANOTHER_NAME/);
});

test("llm.invoke asks the model about its input", async () => {
  model.script = () => ({ text: '{"jacket":true}' });
  const file = workflow([
    { run: `echo '{"temp":12}'` },
    { pipeline: "llm.invoke --prompt 'Jacket?'", stdin: "$s0.json" },
  ]);
  expect((await run(file)).output).toMatchObject([{ kind: "llm.invoke", output: { data: { jacket: true } } }]);
  expect(JSON.stringify(model.requests.at(-1).messages)).toContain('temp\\":12');
  model.script = undefined;
});
