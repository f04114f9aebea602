// Fifteen minutes of mixed traffic and mischief. It runs only when named: npm run bench -- soak
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { startMockTelegram } from "../test/channels/mock-telegram.ts";
import { Home, TOKEN, toolSource } from "../test/support/home.ts";
import { startModel } from "../test/support/mock-model.ts";
import { report, usageOf } from "./measure.ts";

const MINUTES = Number(process.env.SOAK_MINUTES ?? 15);
const SENDERS = 200;
const MISDEEDS = [
  'Promise.reject(new Error("stray"));',
  'setTimeout(() => { throw new Error("late"); });',
  "process.exit(1);",
  'throw new Error("plain");',
];

export default async function (): Promise<void> {
  const [model, telegram] = [await startModel({ record: false }), await startMockTelegram()];
  const home = await Home.create(model.config, { channels: { telegram: { ...telegram.config, dmPolicy: "open" } } });
  home.plugin("steady", { register: `${toolSource("echo", "return params.text;")} setInterval(() => {}, 1000);` });
  home.plugin("faulty", { register: MISDEEDS.map((body, at) => toolSource(`misdeed${at}`, body)).join("\n") });
  await home.start();
  const operator = await home.connect();

  const endsAt = Date.now() + MINUTES * 60_000;
  const tallies: Record<string, { done: number; failed: number }> = {};
  async function repeat(name: string, pauseMs: number, action: (serial: number) => unknown): Promise<void> {
    const tally = { done: 0, failed: 0 };
    tallies[name] = tally;
    for (; Date.now() < endsAt; tally.done++) {
      await Promise.resolve(tally.done)
        .then(action)
        .catch(() => tally.failed++);
      await sleep(pauseMs);
    }
  }
  const echoes = (ask: (text: string, serial: number) => Promise<string>) => async (serial: number) => {
    if (!(await ask(`n${serial}`, serial)).endsWith(`n${serial}`)) throw new Error("A wrong answer");
  };
  const call = (text: string): string => `use echo {"text":"${text}"}`;

  await Promise.all([
    repeat(
      "tool calls",
      10,
      echoes((text) => home.toolText("echo", { text })),
    ),
    repeat(
      "HTTP turns",
      100,
      echoes((text, serial) => home.say(call(text), { user: `u${serial % 500}` })),
    ),
    repeat(
      "WebSocket turns",
      200,
      echoes(async (text, serial) => {
        return (await operator.call("agent", { message: call(text), sessionKey: `w${serial % 200}` })).text;
      }),
    ),
    repeat("Telegram messages", 100, (serial) => telegram.say(1 + (serial % SENDERS), call(`m${serial}`))),
    repeat("reloads", 1000, () => operator.call("plugins.reload", { id: "steady" })),
    repeat("calls of the faulty plugin", 500, (serial) => home.invoke(`misdeed${serial % MISDEEDS.length}`)),
    repeat("clients that vanish or stall", 250, (serial) => misbehave(home, serial)),
    watchUsage(home, endsAt),
  ]);

  await sleep(10_000);
  for (const [name, { done, failed }] of Object.entries(tallies))
    report(`${name}, of which ${failed} failed`, done, "");
  const answers = telegram.sent.map(({ text }) => text);
  report("Telegram messages lost", (tallies["Telegram messages"]?.done ?? 0) - new Set(answers).size, "");
  report("Telegram messages answered twice", answers.length - new Set(answers).size, "");
  await home.dispose();
}

/** Leaves in the middle of a streamed answer or of its own request, at once or after a long silence. */
async function misbehave(home: Home, serial: number): Promise<void> {
  if (serial % 4 === 0) return void (await home.connect()).socket.terminate();
  const body = JSON.stringify({ stream: true, messages: [{ role: "user", content: "word ".repeat(2000) }] });
  const head = `POST /v1/chat/completions HTTP/1.1\r\nHost: gateway\r\nAuthorization: Bearer ${TOKEN}\r\n`;
  const request = `${head}Content-Length: ${body.length}\r\n\r\n${body}`;
  const socket = connect(home.port, "127.0.0.1").on("error", () => {});
  socket.pause().write(serial % 4 === 1 ? request.slice(0, -100) : request);
  setTimeout(() => socket.destroy(), serial % 4 === 2 ? 5 : 5000);
}

async function watchUsage(home: Home, endsAt: number): Promise<void> {
  const step = MINUTES / 5;
  for (let minute = step; Date.now() < endsAt - 1000; minute += step) {
    await sleep(step * 60_000 - 100);
    const { memoryMiB, openFiles } = usageOf(home.child.pid);
    report(`memory at minute ${minute}, with ${openFiles} open files`, memoryMiB, "MiB");
  }
}
