// Many senders write while the gateway is killed again and again. The benchmark runs it large, and a test small.
import { setTimeout as sleep } from "node:timers/promises";

/**
 * `platform.write(sender, text)` resolves once the platform is rid of a message, and `platform.heard()` gives all
 * `{ to, text }` that reached it. Resolves to how many messages ended in each way.
 */
export async function storm(home, platform, { senders, each, kills }) {
  const total = senders * each;
  const ids = Array.from({ length: senders }, (_, index) => String(index + 1));
  const writing = Promise.all(
    ids.map(async (sender) => {
      for (let serial = 0; serial < each; serial++) await platform.write(sender, `#${serial}#`);
    }),
  );
  const isDrained = async () => {
    const operator = await home.connect();
    const { queue } = await operator.call("channels.status");
    const { messages } = await operator.call("message.undelivered", { limit: total });
    operator.close();
    return queue.inbound + queue.outbound === 0 && messages;
  };

  for (let kill = 1; kill <= kills; kill++) {
    const threshold = (total * 0.7 * (kill - Math.random())) / kills;
    const before = platform.heard().length;
    while (platform.heard().length < Math.max(threshold, before + 1) && !(before > threshold && (await isDrained())))
      await sleep(2);
    await sleep(Math.random() * 10);
    await home.stop("SIGKILL");
    await home.start();
  }
  await writing;
  while (platform.isEmpty?.() === false || !(await isDrained())) await sleep(50);
  return tally(ids, each, platform.heard(), await isDrained());
}

/** How the numbered messages of `ids` ended, from all that reached the platform and all that is listed as undelivered. */
export function tally(ids, each, sent, reported) {
  const serialOf = ({ text }) => Number(/#(\d+)#/.exec(text)?.[1]);
  const counts = { answered: 0, absent: 0, uncertain: 0, repeated: 0, outOfOrder: 0, vanished: 0 };
  for (const sender of ids) {
    const heard = sent.filter(({ to }) => to === sender).map(serialOf);
    const excused = reported.filter(({ chatId, state }) => chatId === sender && state === "uncertain").map(serialOf);
    counts.answered += new Set(heard).size;
    counts.absent += excused.filter((serial) => !heard.includes(serial)).length;
    counts.uncertain += excused.length;
    counts.repeated += heard.length - new Set(heard).size;
    counts.outOfOrder += heard.filter((serial, index) => serial < heard[index - 1]).length;
    counts.vanished += each - new Set([...heard, ...excused]).size;
  }
  return counts;
}

/** A tally in words. The first four add up to all the messages. */
export const outcomesOf = ({ answered, absent, uncertain, vanished, repeated, outOfOrder }) => ({
  "reply arrived": answered - (uncertain - absent),
  "reply arrived, and is listed as uncertain": uncertain - absent,
  "reply did not arrive, and is listed as uncertain": absent,
  "reply did not arrive, and is not listed (lost)": vanished,
  "replies that arrived twice": repeated,
  "replies that arrived out of order": outOfOrder,
});

export const overTelegram = (telegram) => ({
  write: (sender, text) => telegram.say(Number(sender), text),
  heard: () => telegram.sent,
  isEmpty: () => telegram.pending() === 0,
});

/** Posts each message again until the webhook acknowledges it, as platforms do. */
export const overWebhook = (say, heard) => ({
  async write(sender, text) {
    while (!(await say(sender, text, text).catch(() => {}))) await sleep(20);
  },
  heard,
});
