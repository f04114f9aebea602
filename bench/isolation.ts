import { setTimeout as sleep } from "node:timers/promises";
import { Home, toolSource } from "../test/support/home.ts";
import { medianMs, rate, report, timed, usageOf } from "./measure.ts";

const CALLS = 10_000;
const ECHO = toolSource("echo", "return params.text;");

export default async function (): Promise<void> {
  await place("in the gateway's process", {});
  await place("in its own process", { isolation: "process" });
  await place("restricted", { permissions: ["network"] });
  await recovery("a segfault", 'process.kill(process.pid, "SIGSEGV");');
  await recovery("an endless loop", "for (;;);");
}

async function place(where: string, entry: object): Promise<void> {
  const home = await Home.create({ plugins: { entries: { echo: entry } } });
  home.plugin("echo", { register: ECHO });
  await (await home.start()).stop();
  report(`a plugin ${where}: restart`, await timed(() => home.start()), "ms");
  await sleep(1000);
  report("  memory of the whole tree at rest", usageOf(home.child.pid).memoryMiB, "MiB");

  const call = (): Promise<string> => home.toolText("echo", { text: "hi" });
  await rate(CALLS, 8, call);
  const before = usageOf(home.child.pid).cpuMs;
  await rate(CALLS, 8, call);
  const { cpuMs, memoryMiB } = usageOf(home.child.pid);
  report("  tool call over HTTP, CPU each", (cpuMs - before) / CALLS, "ms");
  report("  tool call over HTTP, one at a time", await medianMs(2000, call), "ms");
  report("  memory after the calls", memoryMiB, "MiB");
  await home.dispose();
}

async function recovery(fault: string, body: string): Promise<void> {
  const home = await Home.create();
  home.plugin("echo", { register: ECHO });
  home.plugin("bad", { register: toolSource("bad", body) });
  await home.start();
  report(`${fault}, until it is noticed`, await timed(() => home.invoke("bad").catch(() => {})), "ms");
  const serving = async (): Promise<void> => {
    while (!(await home.toolText("echo", { text: "hi" }).catch(() => ""))) await sleep(5);
  };
  report("  from then until a tool answers", await timed(serving), "ms");
  await home.dispose();
}
