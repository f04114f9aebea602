import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, realpathSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { DatabaseSync } from "@photostructure/sqlite";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { installPigeon } from "../channels/pigeon.ts";
import { Home, toolSource, writeFiles } from "../support/home.ts";
import { startModel, textIn } from "../support/mock-model.ts";
import { freePort } from "../support/server.ts";
import { gatewayPidOf } from "./fleet.ts";
import { hasPostgres, query, startPostgres } from "./postgres-server.ts";

let model;
beforeAll(async () => {
  model = await startModel();
});
afterAll(() => model.close());

const COUNTER = toolSource(
  "count",
  'const { state } = api.runtime; state.set("n", (state.get("n") ?? 0) + 1); return String(state.get("n"));',
);

async function newHome(...layers) {
  const home = await Home.create(model.config, ...layers);
  onTestFinished(() => home.dispose());
  home.plugin("counter", { register: COUNTER + toolSource("fail", 'throw new Error("no");') });
  return home;
}

/** Says one more thing, and gives all that the user has said in that session. */
async function converse(home, text) {
  await home.say(text, { user: "ann" });
  const { messages } = model.requests.at(-1);
  return messages.filter(({ role }) => role === "user").map(textIn);
}

describe("one gateway on SQLite", () => {
  it("refuses a second gateway on its state folder, but not one that follows a kill", async () => {
    const home = await (await newHome()).start();
    const second = await home.cli(["gateway", "run", "--port", String(await freePort())]);
    expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining(`already running on ${home.stateDir}`) });
    expect((await home.json(["gateway", "status"])).url).toBe(home.url);

    process.kill(gatewayPidOf(home), "SIGKILL");
    await expect.poll(() => home.log.match(/is ready at/g)?.length).toBe(2);
    await home.stop("SIGKILL");
    await home.start();
    expect(await home.toolText("count")).toBe("1");
  });

  it("leaves the schema of an older gateway's store alone until that gateway stops", async () => {
    const home = await (await newHome()).start();
    const store = new DatabaseSync(`${home.stateDir}/pulseclaw.db`, { timeout: 5000 });
    onTestFinished(() => store.close());
    store.exec("DROP TABLE media; DELETE FROM migrations WHERE name = 'media-1'");
    const isUpgraded = () => store.prepare("SELECT 1 FROM migrations WHERE name = 'media-1'").all().length > 0;
    expect((await home.cli(["storage", "prune"])).stderr).toContain("in use by an older Pulseclaw");
    expect((await home.cli(["gateway", "run", "--port", "0"])).code).toBe(1);
    expect([(await home.cli(["backup", "create"])).code, isUpgraded()]).toEqual([0, false]);
    await home.stop();
    expect([(await home.cli(["storage", "prune"])).code, isUpgraded()]).toEqual([0, true]);
  });

  it("loads no PostgreSQL code", async () => {
    const home = await newHome();
    const read = `Object.keys(createRequire(import.meta.url).cache).filter((file) => file.endsWith(".cjs"))`;
    const search = `return JSON.stringify(${read}.map((file) => /pg_advisory|pg-protocol/.test(readFileSync(file, "utf8"))));`;
    const imports =
      'import { readFileSync } from "node:fs"; const { createRequire } = process.getBuiltinModule("module");';
    home.plugin("probe", { source: `${imports} export default (api) => { ${toolSource("probe", search)} };` });
    await home.start();
    await home.say("hello");
    const verdicts = JSON.parse(await home.toolText("probe"));
    expect(new Set(verdicts)).toEqual(new Set([false]));
  });

  it("serves readiness to all, metrics to the operator, and logs as JSON", async () => {
    const home = await (await newHome({ logging: { consoleStyle: "json" } })).start();
    await home.invoke("fail");
    expect((await home.request("/readyz", undefined, { token: null })).body).toEqual({ ready: true, failing: [] });
    expect((await home.request("/metrics", undefined, { token: null })).status).toBe(401);
    const { text } = await home.request("/metrics");
    expect(text).toContain('pulseclaw_plugin_errors_total{plugin="counter"} 1\n');
    expect(text).toContain('pulseclaw_queue_messages{queue="inbound"} 0\n');
    await home.stop();
    const entries = home.log.trim().split("\n").map(JSON.parse);
    expect(entries.at(-1)).toMatchObject({ level: "info", source: "gateway", message: "Stopping on SIGTERM." });
  });

  it.skipIf(process.platform !== "linux")("acknowledges nothing while it cannot write, and then resumes", async () => {
    const home = await newHome({ channels: { pigeon: { token: "t", dmPolicy: "open" } } });
    const pigeon = await installPigeon(home);
    onTestFinished(pigeon.close);
    await home.start();
    await pigeon.say("ann", "first");
    const limitFiles = (bytes) => execFileSync("prlimit", [`--pid=${gatewayPidOf(home)}`, `--fsize=${bytes}:`]);
    limitFiles(1024);
    await expect(pigeon.say("ann", "second", "id-2")).rejects.toThrow("answered 500");
    await home.toolText("count");
    limitFiles("unlimited");
    await pigeon.say("ann", "second", "id-2");
    expect(pigeon.textsTo("ann")).toEqual(["you said: first", "you said: second"]);
    await home.stop();
    expect(await (await home.start()).toolText("count")).toBe("2");
  });

  it("is backed up while it runs, and restored elsewhere", async () => {
    const home = await newHome();
    writeFiles(home.stateDir, { "workspace/notes.md": "mine" });
    symlinkSync(`${home.workspace}/notes.md`, `${home.workspace}/link.md`);
    await home.start();
    await converse(home, "before");
    await home.toolText("count");
    const { file } = await home.json(["backup", "create"], { cwd: home.stateDir });
    expect(statSync(file).mode & 0o777).toBe(0o600);
    await converse(home, "after");
    expect((await home.cli(["backup", "restore", file, "--force"])).stderr).toContain("already running");
    await home.stop();

    const spare = await Home.create();
    onTestFinished(() => spare.dispose());
    const cut = `${spare.root}/cut.tar.gz`;
    writeFileSync(cut, readFileSync(file).subarray(0, -40));
    for (const bad of [cut, spare.configFile, `${spare.root}/none`])
      expect((await spare.cli(["backup", "restore", bad, "--force"])).stderr).toContain("cannot be restored");
    expect((await spare.cli(["backup", "restore", file])).stderr).toContain("Add --force");
    const { replaced } = await spare.json(["backup", "restore", file, "--force"]);
    expect(JSON.parse(readFileSync(`${replaced}/openclaw.json`, "utf8"))).toEqual(spare.config);
    expect(realpathSync(`${spare.workspace}/link.md`)).toBe(`${spare.workspace}/notes.md`);
    await Object.assign(spare, { url: home.url }).start();
    expect([await converse(spare, "restored"), await spare.toolText("count")]).toEqual([["before", "restored"], "2"]);
  });

  it("names a workspace that a backup leaves out", async () => {
    const home = await newHome({ agents: { list: [{ id: "main" }, { id: "far", workspace: "/usr/share" }] } });
    const { leftOut } = await home.json(["backup", "create"]);
    expect(leftOut).toContain("/usr/share");
    expect(leftOut).not.toContain(home.workspace);
  });

  it("is restored over a damaged store", async () => {
    const home = await (await newHome()).start();
    await converse(home, "before");
    const { file } = await home.json(["backup", "create"]);
    await home.stop();
    writeFiles(home.stateDir, { "pulseclaw.db": "damage ".repeat(100) });
    expect((await home.cli(["backup", "restore", file, "--force"])).code).toBe(0);
    expect(await converse(await home.start(), "after")).toEqual(["before", "after"]);
  });

  it("does not fall back on SQLite when storage.url is faulty or unreachable", async () => {
    const unreachable = `postgres://ann:secret-password@127.0.0.1:${await freePort()}/db`;
    for (const url of ["${NOT_SET}", "mysql://ann:secret-password@127.0.0.1/db", unreachable]) {
      const home = await newHome({ storage: { url } });
      const { code, output } = await home.cli(["gateway", "run"]);
      expect([code, existsSync(`${home.stateDir}/pulseclaw.db`)]).toEqual([1, false]);
      expect(output).toContain("storage.url");
      expect(output).not.toContain("secret-password");
    }
  });
});

describe.skipIf(!hasPostgres)("with PostgreSQL", () => {
  let postgres;
  beforeAll(async () => {
    postgres = await startPostgres();
  });
  afterAll(() => postgres.dispose());

  it("says how to make a database that is missing, or that its user may not write", async () => {
    const [home, url] = [await newHome(), await postgres.newDatabase()];
    await converse(await home.start(), "before");
    await home.stop();
    await query(url, "CREATE USER visitor");
    const refusalOf = async (to) => (await home.cli(["storage", "migrate", "--to", to])).stderr;
    expect(await refusalOf(`${url}_missing`)).toContain("createdb --owner");
    expect(await refusalOf(url.replace("tester", "visitor"))).toContain("grant it CREATE");
  });

  it("moves a store there and back", async () => {
    const [home, url] = [await (await newHome()).start(), await postgres.newDatabase()];
    const migrate = (to, ...flags) => home.cli(["storage", "migrate", "--to", to, ...flags]);
    writeFiles(home.stateDir, { "media/inbound/a.bin": Buffer.from([0, 255, 1]) });
    await converse(home, "one \0 😀");
    await home.toolText("count");
    expect((await migrate(url)).stderr).toContain("already running");
    await home.stop();

    const { output } = await migrate(url);
    expect(output).toMatch(/messages: 2 rows.*media: 1 row/s);
    expect(output).not.toContain("secret-password");
    expect((await query(url, "SELECT bytes FROM pulseclaw.media"))[0].bytes).toEqual(Buffer.from([0, 255, 1]));
    await converse(await home.start(), "two");
    await home.stop();

    expect((await migrate("sqlite")).code).toBe(0);
    expect(await converse(await home.start(), "three")).toEqual(["one \0 😀", "two", "three"]);
    expect([await home.toolText("count"), (await home.json(["gateway", "status"])).gateways]).toEqual(["2", undefined]);
    await home.stop();
    expect((await migrate(url)).stderr).toContain("already holds a store");
    expect((await migrate(url, "--force")).stdout).toContain("messages: 6 rows");
  });

  it("leaves the schema of an older gateway's store alone, and backs it up as it is", async () => {
    const url = await postgres.newDatabase();
    const home = await (await newHome({ storage: { url } })).start();
    await converse(home, "before");
    await query(url, "DROP TABLE pulseclaw.media; DELETE FROM pulseclaw.migrations WHERE name = 'media-1'");
    const { file, rows } = await home.json(["backup", "create"]);
    expect([rows.messages, rows.media]).toEqual([2, undefined]);
    expect((await home.cli(["storage", "prune"])).stderr).toContain("in use by an older Pulseclaw");
    expect((await (await newHome()).cli(["backup", "restore", file, "--force"])).stderr).toContain("in use by 1");
    expect(await query(url, "SELECT FROM pulseclaw.migrations WHERE name = 'media-1'")).toEqual([]);
    await home.stop();
    expect((await home.cli(["backup", "restore", file, "--force"])).code).toBe(0);
    expect(await converse(await home.start(), "restored")).toEqual(["before", "restored"]);
  });

  it("backs up a running gateway's store, and never restores under one", async () => {
    const home = await (await newHome({ storage: { url: await postgres.newDatabase() } })).start();
    await converse(home, "before");
    const { file } = await home.json(["backup", "create"]);
    const spare = await newHome();
    expect((await spare.cli(["backup", "restore", file, "--force"])).stderr).toContain("in use by 1 of its gateways");
    await converse(home, "after");
    await home.stop();
    for (const to of [[], ["--to", "sqlite"]]) {
      expect((await home.cli(["backup", "restore", file, "--force", ...to])).code).toBe(0);
      expect(await converse(await home.start(), "restored")).toEqual(["before", "restored"]);
      await home.stop();
    }
    expect(existsSync(`${home.stateDir}/pulseclaw.db`)).toBe(true);
  });
});
