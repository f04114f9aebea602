import { setTimeout as sleep } from "node:timers/promises";
import { Home, toolSource, writeFiles } from "../test/support/home.ts";
import { medianMs, report, usageOf } from "./measure.ts";

const RELOADS = 500;

export default async function (): Promise<void> {
  await installs();
  await changes();
}

async function installs(): Promise<void> {
  const home = await Home.create();
  for (const count of [1, 100, 1000]) {
    const files = Object.fromEntries(
      Array.from({ length: count }, (_, at) => [`lib/${at}.ts`, `export const n: number = ${at};`]),
    );
    const imports = Object.keys(files).map((file) => `import "./${file}";`);
    const folder = writeFiles(`${home.root}/p${count}`, {
      ...files,
      "index.ts": `${imports.join("\n")}\nexport default () => {};`,
    });
    report(
      `plugins install, a folder of ${count} modules`,
      await medianMs(5, () => home.json(["plugins", "install", folder])),
      "ms",
    );
  }
  report("config set", await medianMs(5, (run) => home.cli(["config", "set", "meta.run", String(run)])), "ms");
  await home.dispose();
}

/** It takes all that a reload could leave behind: a timer, a listener, a route, a hook and a service. */
const pluginAnswering = (answer: string): string => `
  setInterval(() => {}, 60_000);
  process.on("SIGUSR2", () => {});
  api.registerHttpRoute({ path: "/inbox", auth: "plugin", handler: (_, response) => void response.end() });
  api.on("before_tool_call", () => {});
  api.registerService({ id: "idle", start() {}, stop() {} });
  ${toolSource("answer", `return "${answer}" + (api.pluginConfig.suffix ?? "");`)}
  ${toolSource("held", 'return [process.getActiveResourcesInfo().filter((kind) => kind === "Timeout").length, process.listenerCount("SIGUSR2")].join();')}`;

async function changes(): Promise<void> {
  const home = await Home.create();
  for (let at = 1; at < 20; at++) home.plugin(`p${at}`, { register: toolSource(`echo${at}`, "return params;") });
  home.plugin("edited", { register: pluginAnswering("") });
  await home.start();
  const served = async (answer: string): Promise<void> => {
    while (!(await home.toolText("answer")).endsWith(answer)) await sleep(2);
  };

  const editCode = async (run: number): Promise<void> => {
    home.plugin("edited", { register: pluginAnswering(`v${run}`) });
    await home.cli(["plugins", "reload", "edited"]);
    await served(`v${run}`);
  };
  report("edit to served by plugins reload, 20 plugins", await medianMs(5, editCode), "ms");
  const editConfig = (run: number): Promise<void> => {
    home.configure({ plugins: { entries: { edited: { config: { suffix: `s${run}` } } } } });
    return served(`s${run}`);
  };
  report("saved config to served, 20 plugins", await medianMs(5, editConfig), "ms");
  await reloads(home);
  await home.dispose();
}

async function reloads(home: Home): Promise<void> {
  const rpc = await home.connect();
  const held = async (): Promise<number[]> => (await home.toolText("held")).split(",").map(Number);
  const [before, heldBefore] = [usageOf(home.child.pid), await held()];
  const calls = { all: 0, failed: 0, isOver: false };
  const callers = [() => home.invoke("answer"), () => home.request("/inbox", {})].map(async (call) => {
    for (; !calls.isOver; calls.all++) if ((await call()).status !== 200) calls.failed++;
  });
  const reload = (run: number): Promise<unknown> => {
    home.plugin("edited", { register: pluginAnswering(`r${run}`) });
    return rpc.call("plugins.reload", { id: "edited" });
  };
  report(`one of ${RELOADS} reloads under steady calls`, await medianMs(RELOADS, reload), "ms");
  calls.isOver = true;
  await Promise.all(callers);
  const heldAfter = await held();
  report(`failed calls, of ${calls.all}`, calls.failed, "");
  for (const [at, kind] of ["timers", "listeners"].entries())
    report(`${kind} left over`, heldAfter[at] - heldBefore[at], "");
  report("memory growth", usageOf(home.child.pid).memoryMiB - before.memoryMiB, "MiB");
}
