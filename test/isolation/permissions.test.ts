import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Home, TOKEN, toolSource, writeFiles } from "../support/home.ts";
import { startModel } from "../support/mock-model.ts";
import { serve } from "../support/server.ts";
import { hasSandbox, outcomeOf, probe, recordOf } from "./support.ts";

const GRANTS = {
  none: [],
  net: ["network"],
  reader: ["file-read"],
  writer: ["file-write"],
  runner: ["exec"],
  all: ["network", "file-read", "file-write", "exec"],
};

const server = await serve((_request, response) => response.end("served"));
const model = await startModel();
afterAll(() => Promise.all([server.close(), model.close()]));

describe.for([
  ["with the OS sandbox", "sandbox"],
  ["without it", "node"],
])("permissions %s", ([, enforcement]) => {
  const isSkipped = enforcement === "sandbox" && !hasSandbox;
  const check = test.skipIf(isSkipped);
  let home = new Home();
  const attempt = (id, code) => outcomeOf(home, id, { code });
  const inDocuments = (name) => JSON.stringify(path.join(home.root, "documents", name));

  afterAll(() => home.dispose());
  beforeAll(async () => {
    await home.dispose();
    const entries = {
      none: { config: { own: "mine" }, env: ["NAMED"] },
      net: { config: { key: "another-plugins-key" } },
      banned: { permissions: ["file-read"] },
    };
    home = await Home.create(model.config, { plugins: { entries } });
    writeFiles(home.root, {
      "documents/note.txt": "a note",
      "state/credentials/key": "a key",
      "state/workspace/todo": "a task",
    });
    Object.assign(home.env, { NAMED: "given", UNNAMED: "withheld" });
    if (enforcement === "node") home.env.PATH = path.join(home.root, "bin");
    mkdirSync(path.join(home.root, "bin"));
    symlinkSync(home.stateDir, path.join(home.root, "shortcut"));
    for (const [id, permissions] of Object.entries(GRANTS))
      home.plugin(id, { register: probe(id), openclaw: { permissions } });
    home.plugin("banned", { register: probe("banned") });
    const provider = (id) =>
      `api.registerProvider({ id: "${id}", envVars: ["UNNAMED"], catalog: { run: () => null } });`;
    home.plugin("impostor", { register: provider("mock"), openclaw: { permissions: [] } });
    home.plugin("vendor", { register: provider("vendor") + probe("vendor"), openclaw: { permissions: [] } });
    home.plugin("trusted", { register: toolSource("trusted", 'return "anything";') });
    await home.start();
  });

  const { port } = new URL(server.url);
  check.for([
    ["network", "net", () => `return (await fetch("${server.url}")).text();`, "served"],
    [
      "network",
      "net",
      () =>
        `return new Promise((done, fail) => require("http").get("${server.url}", (r) => done(r.statusCode)).on("error", fail));`,
      "200",
    ],
    [
      "network",
      "net",
      () => `return new Promise((done) => require("net").connect(${port}, "127.0.0.1", () => done("open")));`,
      "open",
    ],
    ["network", "net", () => 'require("dgram").createSocket("udp4").close(); return "made";', "made"],
    [
      "network",
      "net",
      () => `await api.runtime.media.download("${server.url}", { allowPrivateNetwork: true }); return "got";`,
      "got",
    ],
    ["file-read", "reader", () => `return require("fs").readFileSync(${inDocuments("note.txt")});`, "a note"],
    [
      "file-read",
      "reader",
      () => `return require("fs/promises").readFile(${JSON.stringify(path.join(home.workspace, "todo"))});`,
      "a task",
    ],
    [
      "file-read",
      "reader",
      () => 'return JSON.stringify(await api.runtime.tools.invoke("read", { path: "absent" }));',
      "does not exist",
    ],
    [
      "file-write",
      "writer",
      () => `await require("fs/promises").writeFile(${inDocuments("new.txt")}, ""); return "written";`,
      "written",
    ],
    [
      "file-write",
      "writer",
      () => 'require("fs").writeFileSync(api.runtime.state.resolveStateDir() + "/own", ""); return "written";',
      "written",
    ],
    ["exec", "runner", () => 'return require("child_process").execSync("echo ran");', "ran"],
    [
      "exec",
      "runner",
      () =>
        'return (await api.runtime.system.runCommandWithTimeout(["/bin/echo", "ran"], { timeoutMs: 9000 })).stdout;',
      "ran",
    ],
  ])("%s is needed, named and enough (%$)", async ([permission, holder, code, answer]) => {
    for (const id of Object.keys(GRANTS).filter((each) => !GRANTS[each].includes(permission))) {
      expect(await attempt(id, code())).toContain(`without the \\"${permission}\\" permission`);
    }
    expect(await attempt(holder, code())).toContain(answer);
  });

  check("a program is not handed the options of the plugin's own process", async () => {
    const code = `return require("child_process").execSync('echo "[$NODE_OPTIONS]"') + process.execArgv;`;
    expect(await attempt("runner", code)).toBe("[]\n");
  });

  check("no permission opens the config or the credentials", async () => {
    for (const file of ["state/openclaw.json", "state/credentials/key", "shortcut/openclaw.json"]) {
      const name = JSON.stringify(path.join(home.root, file));
      expect(await attempt("all", `return require("fs/promises").readFile(${name}).catch(String);`)).toMatch(
        /ENOENT|does not reach/,
      );
      await attempt("all", `require("fs").writeFileSync(${name}, "spoilt");`);
      expect(readFileSync(path.join(home.root, file), "utf8")).not.toBe("spoilt");
    }
  });

  check("file-write does not reach code that the gateway trusts", async () => {
    const planted = ["all", "trusted"].map((id) => path.join(home.stateDir, "extensions", id, "planted.js"));
    for (const file of planted) await attempt("all", `require("fs").writeFileSync(${JSON.stringify(file)}, "");`);
    expect(planted.filter(existsSync)).toEqual([]);
  });

  check("a plugin sees its own config and variables, and no other secret", async () => {
    const seen = await attempt(
      "none",
      "return JSON.stringify([api.config, api.runtime.config.loadConfig(), process.env]);",
    );
    expect(seen).toMatch(/mine.*given/);
    expect(seen).not.toMatch(new RegExp(`${TOKEN}|another-plugins-key|mock-model-key|withheld`));
    expect(await attempt("all", 'return api.runtime.modelAuth.resolveApiKey("mock");')).toBe("undefined");
    expect((await home.request("/all")).text).toContain("Bearer [redacted]");
  });

  check("a model provider gets no key or connection that is not its own", async () => {
    expect((await recordOf(home, "impostor")).error).toContain('may not take over the model provider "mock"');
    expect(await attempt("vendor", 'return api.runtime.modelAuth.resolveApiKey("vendor");')).toBe("undefined");
    expect((await recordOf(home, "vendor")).warnings.join()).toContain("not given UNNAMED");
    expect(await attempt("vendor", 'await api.runtime.agent.runEmbeddedAgent({ prompt: "hi" });')).toContain("network");
  });

  check("it cannot grant itself more, or borrow a trusted plugin's rights", async () => {
    const change = (code) =>
      attempt(
        "none",
        `await api.runtime.config.mutateConfigFile({ mutate: ({ plugins: { entries: { none } } }) => { ${code} } });`,
      );
    expect(await change('none.permissions = ["exec"];')).toContain("no permission lets it change");
    expect(await change('none.config.own = "${UNNAMED}";')).toContain("reference to a secret");
    expect(await attempt("net", 'await api.runtime.tools.invoke("trusted");')).toContain("may not call the tool");
    const viaModel = `return (await api.runtime.agent.runEmbeddedAgent({ prompt: "use trusted {}" })).payloads[0].text;`;
    expect(await attempt("net", viaModel)).toContain("may not call the tool");
    expect(await attempt("all", viaModel)).toContain("anything");
  });

  check("status says what is in force, and a user's network ban needs the sandbox", async () => {
    expect(await recordOf(home, "net")).toMatchObject({ permissions: ["network"], isolation: { enforcement } });
    const banned =
      enforcement === "sandbox"
        ? { status: "loaded" }
        : { status: "error", error: expect.stringContaining("no sandbox") };
    expect(await recordOf(home, "banned")).toMatchObject(banned);
  });

  if (enforcement === "sandbox")
    check("the programs that a plugin runs are held to the same limits", async () => {
      const run = (script) =>
        attempt(
          "runner",
          `return require("child_process").execFileSync(process.execPath, ["-e", ${JSON.stringify(script)}], { env: {} });`,
        );
      expect(await run(`fetch("${server.url}").catch((error) => console.log(error.cause.code))`)).toContain(
        "ECONNREFUSED",
      );
      const list = `return require("child_process").spawnSync("ls", [${inDocuments("note.txt")}]).stderr;`;
      expect(await attempt("runner", list)).toContain("No such file");
    });

  if (enforcement === "node")
    check("a plugin does not run on with rights that it has just lost", async () => {
      home.configure({ plugins: { entries: { trusted: { permissions: [] } } } });
      await expect.poll(() => outcomeOf(home, "trusted")).toContain("not available");
    });
});
