import { afterAll, beforeAll, expect, test } from "vitest";
import { Home, toolSource } from "../support/home.ts";
import { outcomeOf, recordOf } from "./support.ts";

const FAULTS = {
  rejects: ['Promise.reject("no error object");', "Unhandled rejection: no error object"],
  timer: ['setTimeout(() => { throw new Error("late"); });', "Uncaught error: late"],
  bare: ['setImmediate(() => { throw "a string"; });', "Uncaught error: a string"],
  emitter: ['require("node:fs").createReadStream("/no/such/file");', "Uncaught error: ENOENT"],
  exits: ["setTimeout(() => process.exit(1));", "process.exit(1)"],
  aborts: ["setTimeout(() => process.abort());", "process.abort()"],
  signals: ["setTimeout(() => process.kill(process.pid));", "SIGTERM"],
  handler: [
    'process.on("uncaughtException", () => process.exit(1)); setTimeout(() => { throw new Error("mine"); });',
    "Uncaught error: mine",
  ],
};

const home = await Home.create();
afterAll(() => home.dispose());
beforeAll(async () => {
  for (const [id, [body]] of Object.entries(FAULTS)) home.plugin(id, { register: toolSource(id, body) });
  home.plugin("service", {
    register:
      'api.registerService({ id: "s", start() { setTimeout(() => Promise.reject(new Error("adrift")), 100); } });',
  });
  home.plugin("listener", {
    register: `api.registerHttpRoute({ path: "/hook", handler(request, response) {
      request.on("data", () => { response.end(); throw "bad chunk"; });
    } });
    api.registerTool({ name: "listens", execute: async () => void process.stdout.once("poke", () => { throw new Error("poked"); }) });`,
  });
  home.plugin("storm", { register: 'setInterval(() => { throw new Error("again"); }, 1);' });
  home.plugin("litter", {
    register: `globalThis.ticks = 0; setInterval(() => globalThis.ticks++, 1); process.on("litter", () => {});`,
  });
  home.plugin("good", {
    register: [
      toolSource("pid", "return String(process.pid);"),
      toolSource("pokes", 'setTimeout(() => process.stdout.emit("poke"));'),
      toolSource(
        "litter",
        `const before = ticks; await new Promise((done) => setTimeout(done, 30));
        return JSON.stringify({ ticking: ticks > before, listeners: process.listenerCount("litter") });`,
      ),
    ].join("\n"),
  });
  await home.start();
});

test.each(Object.entries(FAULTS))("%s is pinned on its plugin, and the gateway goes on", async (id, [, said]) => {
  const pid = await home.toolText("pid");
  await outcomeOf(home, id);
  await expect.poll(async () => (await recordOf(home, id)).stats.lastError).toContain(said);
  await expect.poll(() => home.log).toContain(`error [${id}]`);
  expect(await home.toolText("pid")).toBe(pid);
});

test("a service's stray rejection names its plugin", async () => {
  await expect.poll(() => home.log).toContain("[service] Unhandled rejection: Error: adrift");
});

test("a listener on a shared emitter is traced to its plugin, whoever emits", async () => {
  for (const tool of ["listens", "pokes"]) await outcomeOf(home, tool);
  await expect.poll(() => home.log).toContain("[listener] Uncaught error: Error: poked");
});

test("a listener for a request's body runs as its plugin, and spoils no later request", async () => {
  await home.request("/hook", "data");
  await expect.poll(() => home.log).toContain("[listener] Uncaught error: bad chunk");
  for (let sent = 0; sent < 3; sent++) expect((await home.invoke("pid")).status).toBe(200);
});

test("a storm of errors is counted, and does not flood the log", async () => {
  await expect.poll(async () => (await recordOf(home, "storm")).stats.errors).toBeGreaterThan(50);
  expect(home.log.split("[storm]").length).toBeLessThan(25);
});

test("timers and listeners that a plugin leaves behind end with it", async () => {
  expect(JSON.parse(await home.toolText("litter"))).toEqual({ ticking: true, listeners: 1 });
  home.configure({ plugins: { entries: { litter: { enabled: false } } } });
  await expect.poll(async () => JSON.parse(await home.toolText("litter"))).toEqual({ ticking: false, listeners: 0 });
});

test("a plugin that exits as it loads does not end another's command", async () => {
  home.plugin("quitter", { source: "process.exit(9);" });
  const define = 'program.command("greet").action(() => console.log("hello"))';
  home.plugin("greeter", { register: `api.registerCli(({ program }) => ${define}, { commands: ["greet"] });` });
  expect(await home.cli(["greet"])).toMatchObject({ code: 0, stdout: "hello\n" });
});
