import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { startMockTelegram } from "../test/channels/mock-telegram.ts";
import { installPigeon } from "../test/channels/pigeon.ts";
import { outcomesOf, overTelegram, overWebhook, storm } from "../test/channels/storm.ts";
import { Home } from "../test/support/home.ts";
import { startModel } from "../test/support/mock-model.ts";
import { percentile, report, reportCounts, reportCpuEach, timed, usageOf } from "./measure.ts";

const SESSIONS = 10_000;
const STORM = { senders: 50, each: 40, kills: 20 };

export default async function (): Promise<void> {
  const model = await startModel({ record: false });
  await speed(model.config);
  await longReplies(model);
  await kills(model.config);
  model.close();
}

async function speed(modelConfig: object): Promise<void> {
  const telegram = await startMockTelegram();
  const home = await Home.create(modelConfig, { channels: { telegram: { ...telegram.config, dmPolicy: "open" } } });
  await home.start();

  /** One message from each of `count` senders, with `atOnce` unanswered at any time. */
  async function converse(count: number, atOnce: number): Promise<void> {
    const goal = telegram.sent.length + count;
    let sender = 0;
    const write = (): unknown => sender < count && telegram.say(++sender, "hello");
    telegram.events.on("sent", write);
    for (let started = 0; started < atOnce; started++) write();
    while (telegram.sent.length < goal) await sleep(5);
    telegram.events.off("sent", write);
  }

  report(
    "messages a second, each opening a session",
    (SESSIONS / (await timed(() => converse(SESSIONS, 50)))) * 1000,
    "/s",
  );
  const before = usageOf(home.child.pid).cpuMs;
  report(
    `messages a second, ${SESSIONS} stored sessions`,
    (5000 / (await timed(() => converse(5000, 50)))) * 1000,
    "/s",
  );
  report("CPU for each message", (usageOf(home.child.pid).cpuMs - before) / 5000, "ms");

  const times: number[] = [];
  for (let run = 1; run <= 200; run++) {
    await sleep(20);
    times.push(await timed(() => Promise.all([once(telegram.events, "sent"), telegram.say(run * 37, "hello")])));
  }
  report("inbound to outbound when idle, median", percentile(times, 0.5), "ms");
  report("inbound to outbound when idle, 99th percentile", percentile(times, 0.99), "ms");
  await home.dispose();
  telegram.close();
}

/** A reply that has to be cut into parts, and turned from Markdown into Telegram's HTML. */
async function longReplies(model: Awaited<ReturnType<typeof startModel>>): Promise<void> {
  const telegram = await startMockTelegram();
  const home = await Home.create(model.config, { channels: { telegram: { ...telegram.config, dmPolicy: "open" } } });
  await home.start();
  for (const kB of [10, 100]) {
    model.script = () => ({ text: `${"Some **bold** text, and `code` to go with it.\n\n".repeat(kB * 21)}The end.` });
    await reportCpuEach(home.child.pid, `a reply of ${kB} kB`, 1000 / kB, async (serial) => {
      const sender = kB * 1000 + serial;
      telegram.say(sender, "hello");
      while (!telegram.sentTo(sender).at(-1)?.text.endsWith("The end.")) await sleep(5);
    });
  }
  model.script = undefined;
  await home.dispose();
  telegram.close();
}

async function kills(modelConfig: object): Promise<void> {
  const telegram = await startMockTelegram();
  const channels = { telegram: { ...telegram.config, dmPolicy: "open" }, pigeon: { token: "t", dmPolicy: "open" } };
  const home = await Home.create(modelConfig, { channels });
  const pigeon = await installPigeon(home);
  await home.start();
  const platforms = { Telegram: overTelegram(telegram), "a webhook": overWebhook(pigeon.say, () => pigeon.sent) };
  for (const [name, platform] of Object.entries(platforms)) {
    const operator = await home.connect();
    for (const { id } of (await operator.call("message.undelivered", { limit: 10_000 })).messages)
      await operator.call("message.dismiss", { id });
    operator.close();
    reportCounts(
      `${STORM.senders * STORM.each} messages over ${name}, ${STORM.kills} kills`,
      outcomesOf(await storm(home, platform, STORM)),
    );
  }
  await home.dispose();
  for (const server of [telegram, pigeon]) server.close();
}
