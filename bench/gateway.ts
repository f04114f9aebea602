import { Home, toolSource } from "../test/support/home.ts";
import { startModel } from "../test/support/mock-model.ts";
import { medianMs, rate, report, reportCpuEach, timed, usageOf } from "./measure.ts";

const RESULT_SIZES = [
  ["100 kB", 1e5, 1000],
  ["1 MB", 1e6, 100],
] as const;

export default async function (): Promise<void> {
  for (const plugins of [1, 20, 200]) await startUp(plugins);
  await calls();
  await streams();
}

async function startUp(count: number): Promise<void> {
  const home = await Home.create();
  for (let at = 0; at < count; at++) home.plugin(`p${at}`, { register: toolSource(`echo${at}`, "return params;") });
  report(`first start, ${count} plugins`, await timed(() => home.start()), "ms");
  await home.stop();
  report(`restart, ${count} plugins`, await timed(() => home.start()), "ms");
  report(`memory after the start, ${count} plugins`, usageOf(home.child.pid).memoryMiB, "MiB");
  await home.stop();
  report(`plugins list, ${count} plugins`, await medianMs(5, () => home.json(["plugins", "list"])), "ms");
  await home.dispose();
}

async function calls(): Promise<void> {
  const model = await startModel({ record: false });
  const home = await Home.create(model.config);
  const guarded = (hooks: number): string => `
    ${toolSource(`guarded${hooks}`, "return params.text;")}
    for (let n = 0; n < ${hooks}; n++) api.on("before_tool_call", async () => ({}), { matcher: ["guarded${hooks}"] });`;
  const tools = [
    toolSource("echo", "return params.text;"),
    guarded(10),
    guarded(100),
    toolSource("large", 'return "x".repeat(params.bytes);'),
  ];
  home.plugin("bench", { register: tools.join("\n") });
  await home.start();
  const client = await home.connect();

  const cpuEach = reportCpuEach.bind(undefined, home.child.pid);
  await cpuEach("tool call over HTTP", 5000, () => home.toolText("echo", { text: "hi" }));
  await cpuEach("tool call over the WebSocket", 5000, () => client.call("tools.invoke", { name: "echo", args: {} }));
  for (const hooks of [10, 100])
    await cpuEach(`tool call behind ${hooks} hooks`, 1000, () => home.toolText(`guarded${hooks}`, { text: "hi" }));
  for (const [size, bytes, total] of RESULT_SIZES) {
    await cpuEach(`tool result of ${size} over HTTP`, total, () => home.toolText("large", { bytes }));
    await cpuEach(`tool result of ${size} over the WebSocket`, total, () =>
      client.call("tools.invoke", { name: "large", args: { bytes } }),
    );
  }
  await cpuEach("turn with a tool call over HTTP", 500, (n) => home.say('use echo {"text":"hi"}', { user: `u${n}` }));
  await cpuEach("turn with a tool call over the WebSocket", 500, (n) =>
    client.call("agent", { message: 'use echo {"text":"hi"}', sessionKey: `w${n}` }),
  );
  report("turn from the command line", await medianMs(5, () => home.cli(["agent", "-m", "hi"])), "ms");

  let sessions = 2000;
  for (const total of [10_000, 100_000]) {
    const first = sessions;
    await rate(total - first, 32, (n) => client.call("agent", { message: "/model", sessionKey: `s${first + n}` }));
    sessions = total;
    report(`turn among ${total} sessions`, await medianMs(200, (n) => home.say("hi", { user: `${total}-${n}` })), "ms");
  }
  client.close();
  await home.dispose();
  model.close();
}

async function streams(): Promise<void> {
  const model = await startModel({ record: false });
  const home = await (await Home.create(model.config)).start();
  const body = { model: "openclaw", stream: true, messages: [{ role: "user", content: "word ".repeat(100) }] };
  for (const count of [50, 500]) {
    // No answer starts until every request has arrived, so that all of them really are open at once.
    const waiting: (() => void)[] = [];
    model.script = () =>
      new Promise<void>((resolve) => {
        if (waiting.push(resolve) === count) for (const release of waiting) release();
      });
    const ms = await timed(() => rate(count, count, () => home.request("/v1/chat/completions", body)));
    report(`${count} streams at once, 100 chunks each`, ms, "ms");
    report(`memory after ${count} streams`, usageOf(home.child.pid).memoryMiB, "MiB");
  }
  await home.dispose();
  model.close();
}
