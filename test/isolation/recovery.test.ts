import { setTimeout as sleep } from "node:timers/promises";
import { describe, test } from "vitest";
import { Home, toolSource } from "../support/home.ts";
import { isRunning, outcomeOf, recordOf } from "./support.ts";

const GOOD = [toolSource("pid", "return String(process.pid);"), toolSource("guarded", 'return "ran";')].join("\n");
const GUARD = 'api.on("before_tool_call", () => {}, { matcher: ["guarded"] });';
const HOG = "const kept = []; for (;;) kept.push(new Array(1e5).fill(kept.length));";

async function homeWith(onTestFinished, plugin, entry = {}) {
  const home = await Home.create({ plugins: { entries: { bad: entry } } });
  onTestFinished(() => home.dispose());
  home.env.NODE_OPTIONS = "--max-old-space-size=96";
  home.plugin("bad", plugin);
  home.plugin("good", { register: GOOD });
  return home;
}

const badTool = (body) => ({
  register: `${toolSource("bad", body)} ${toolSource("bad_pid", "return String(process.pid);")}`,
});

// Stalls take seconds to notice, so these wait side by side.
describe.concurrent("the supervisor", () => {
  test.for([
    ["an endless loop", "for (;;);", "stalled"],
    [
      "a synchronous call that never returns",
      'require("node:child_process").execSync("sleep 100");',
      "synchronous call",
    ],
    ["a heap hog", HOG, "out of memory"],
    ["a segfault", 'process.kill(process.pid, "SIGSEGV");', "SIGSEGV"],
  ])("isolates the plugin behind %s, though another ran since", async ([, body, said], { expect, onTestFinished }) => {
    const home = await homeWith(onTestFinished, badTool(`await new Promise((done) => setTimeout(done, 300)); ${body}`));
    await home.start();
    const first = await home.toolText("pid");
    outcomeOf(home, "bad");
    await expect.poll(() => outcomeOf(home, "pid"), { timeout: 40_000 }).toMatch(new RegExp(`^(?!${first}$)\\d+$`));
    expect(home.log).toMatch(new RegExp(`${said}.* plugin "bad"`));
    expect((await recordOf(home, "bad")).warnings.join()).toContain("a process of its own");
    expect(await home.toolText("bad_pid")).not.toBe(await home.toolText("pid"));

    await home.cli(["plugins", "enable", "bad"]);
    expect(await home.toolText("bad_pid")).toBe(await home.toolText("pid"));
  });

  test("switches off a plugin that crashes while loading, and keeps shut what it guarded", async ({
    expect,
    onTestFinished,
  }) => {
    const crash = 'if (api.pluginConfig.crashes) process.kill(process.pid, "SIGSEGV");';
    const home = await homeWith(onTestFinished, { register: crash + GUARD });
    await (await home.start()).stop();
    home.configure({ plugins: { entries: { bad: { config: { crashes: true } } } } });
    await home.start();
    await expect.poll(() => outcomeOf(home, "guarded")).toMatch(/guard of plugin \\"bad\\".*switched off/);
    expect(await home.toolText("pid")).toMatch(/^\d+$/);
    expect(await recordOf(home, "bad")).toMatchObject({
      status: "error",
      error: expect.stringContaining("plugins enable bad"),
    });

    home.configure({ plugins: { entries: { bad: { config: { crashes: false } } } } });
    await home.cli(["plugins", "enable", "bad"]);
    expect(await home.toolText("guarded")).toBe("ran");
  });

  test("blames nobody for a gateway that was suspended or killed from outside", async ({ expect, onTestFinished }) => {
    const home = await homeWith(
      onTestFinished,
      badTool("const end = Date.now() + 1000; while (Date.now() < end); return 'done';"),
    );
    await home.start();
    const pid = Number(await home.toolText("pid"));
    const busy = home.toolText("bad");
    await sleep(200);
    process.kill(pid, "SIGSTOP");
    await sleep(10_000);
    process.kill(pid, "SIGCONT");
    expect(await busy).toBe("done");

    process.kill(pid, "SIGKILL");
    await expect.poll(() => outcomeOf(home, "bad_pid")).toMatch(new RegExp(`^(?!${pid}$)\\d+$`));
    expect((await recordOf(home, "bad")).isolation).toBeUndefined();
  });

  test("leaves no process behind when it is killed, even stuck ones", async ({ expect, onTestFinished }) => {
    const home = await homeWith(onTestFinished, badTool("for (;;);"), { isolation: "process" });
    const spawns = `const { pid } = require("node:child_process").spawn("sleep", ["100"]); setTimeout(() => { for (;;); }, 200); return String(pid);`;
    home.plugin("parent", { register: toolSource("spawns", spawns) });
    await home.start();
    const pids = [await home.toolText("pid"), await home.toolText("bad_pid")];
    outcomeOf(home, "bad");
    pids.push(await home.toolText("spawns"));
    expect(pids.filter(isRunning)).toEqual(pids);
    await sleep(400);
    home.child.kill("SIGKILL");
    await expect.poll(() => pids.filter(isRunning)).toEqual([]);
  });

  test("leaves no gateway behind when it is killed in the middle of a restart", async ({ expect, onTestFinished }) => {
    const home = await (await homeWith(onTestFinished, {})).start();
    home.child.stderr.on("data", (text) => text.includes("Starting it again") && home.child.kill("SIGKILL"));
    process.kill(Number(await home.toolText("pid")), "SIGKILL");
    // A gateway that lived on would hold the pipes open.
    expect(await home.exited).toEqual([null, "SIGKILL"]);
  });

  test.skipIf(process.platform !== "linux").for(["supervisor", "gateway"])(
    "leaves no daemon behind when the %s is killed",
    async (victim, { expect, onTestFinished }) => {
      const script = "setsid sleep 100 >/dev/null 2>&1 & echo $!";
      const starts = `return require("node:child_process").execSync("${script}", { env: {} }).toString().trim();`;
      const home = await homeWith(onTestFinished, badTool(starts), { isolation: "process" });
      home.plugin("parent", { register: toolSource("starts", starts) });
      await home.start();
      const pids = [await home.toolText("bad"), await home.toolText("starts")];
      expect(pids.filter(isRunning)).toEqual(pids);
      process.kill(victim === "gateway" ? Number(await home.toolText("pid")) : home.child.pid, "SIGKILL");
      await expect.poll(() => pids.filter(isRunning)).toEqual([]);
    },
  );

  test.for([
    ["exits", "process.exit(7);", "exited with code 7"],
    ["loops", "for (;;);", "stalled"],
  ])("is not needed for an isolated plugin that %s", async ([, body, said], { expect, onTestFinished }) => {
    const home = await homeWith(onTestFinished, { register: badTool(body).register + GUARD }, { isolation: "process" });
    await home.start();
    const gateway = await home.toolText("pid");
    expect(await outcomeOf(home, "bad")).toContain(`its process ${said}`);
    await expect.poll(() => outcomeOf(home, "guarded")).toBe("ran");
    expect(await home.toolText("pid")).toBe(gateway);
    expect((await recordOf(home, "bad")).warnings.join()).toContain(said);
  });

  test("is not needed for a plugin that is slow to load, whose guards hold meanwhile", async ({
    expect,
    onTestFinished,
  }) => {
    const waits =
      'await new Promise((done) => process.once("go", done)); api.on("gateway_start", () => console.log("told"));';
    const home = await homeWith(onTestFinished, { register: GUARD + waits });
    home.plugin("helper", { register: toolSource("go", 'process.emit("go");') });
    await home.start();
    expect(await outcomeOf(home, "guarded")).toContain("still loading");
    await home.toolText("go");
    await expect.poll(() => outcomeOf(home, "guarded")).toBe("ran");
    await expect.poll(() => home.log).toContain("[bad] told");
  });

  test("passes on the exit code of a gateway that cannot start", async ({ expect, onTestFinished }) => {
    const home = await (await homeWith(onTestFinished, {})).start();
    expect(await home.cli(["gateway", "run"])).toMatchObject({ code: 1, stdout: "" });
  });

  test("waits longer after each death of a plugin's process", async ({ expect, onTestFinished }) => {
    const register = 'api.registerService({ id: "s", start() { setTimeout(() => process.exit(1), 50); } });';
    const home = await homeWith(onTestFinished, { register }, { isolation: "process" });
    await home.start();
    await expect.poll(() => home.log).toMatch(/again in 100 ms.*again in 200 ms.*again in 400 ms/s);
  });
});
