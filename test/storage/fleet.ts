// Several gateways on one database, each with a state folder of its own, as on separate machines.
import { cpSync, readFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startMockTelegram } from "../channels/mock-telegram.ts";
import { installPigeon } from "../channels/pigeon.ts";
import { tally } from "../channels/storm.ts";
import { Home } from "../support/home.ts";

export async function ask(home, method, params?) {
  const operator = await home.connect();
  return operator.call(method, params).finally(operator.close);
}

export const gatewayPidOf = (home) => JSON.parse(readFileSync(path.join(home.stateDir, "gateway.json"), "utf8")).pid;

/** Signals the gateway and its supervisor, as when their machine is frozen or thawed. */
export function signalBoth(home, signal) {
  for (const each of [gatewayPidOf(home), home.child.pid]) process.kill(each, signal);
}

/** Each has a polling channel (Telegram), a webhook one (Pigeon), and the plugins that `prepare` gives the first. */
export async function startFleet(size, url, config, prepare = (_home) => {}) {
  const telegram = await startMockTelegram();
  const channels = { telegram: { ...telegram.config, dmPolicy: "open" }, pigeon: { token: "t", dmPolicy: "open" } };
  const homes = [];
  while (homes.length < size) homes.push(await Home.create({ storage: { url }, channels }, config));
  const pigeon = await installPigeon(homes[0]);
  prepare(homes[0]);
  const pluginsOf = (home) => path.join(home.stateDir, "extensions");
  for (const home of homes.slice(1)) cpSync(pluginsOf(homes[0]), pluginsOf(home), { recursive: true });
  await Promise.all(homes.map((home) => home.start()));
  return {
    homes,
    telegram,
    pigeon,
    /** Says whether the webhook of `home` acknowledged the message. */
    post: (home, from, text, signal?) =>
      home.request("/pigeon", { id: text, from, text }, { token: null, signal }).then(
        ({ status }) => status === 200,
        () => false,
      ),
    /** The gateways that run the Telegram account now. */
    async pollers(among = homes) {
      const statuses = await Promise.all(among.map((home) => ask(home, "channels.status").catch(() => undefined)));
      return among.filter((_, at) => statuses[at]?.accounts.some((it) => it.channel === "telegram" && it.running));
    },
    async dispose() {
      await Promise.all(homes.map((home) => home.dispose()));
      for (const server of [telegram, pigeon]) server.close();
    },
  };
}

/**
 * Half of the senders write on Telegram and half to any gateway's webhook, while each of `faults` (`kill`, `pause` or
 * `database`) happens in turn. Resolves to how the messages ended, and the polling account's longest absence by fault.
 */
export async function storm(fleet, postgres, { senders, each, faults }) {
  const { homes, telegram, pigeon } = fleet;
  const ids = Array.from({ length: senders }, (_, index) => String(index + 1));
  const heard = () => [...telegram.sent, ...pigeon.sent];
  const failoverMs = {};
  let [turn, allowed] = [0, 0];
  const writing = Promise.all(
    ids.map(async (sender, index) => {
      for (let serial = 0; serial < each; serial++) {
        // Messages are let out in stages, so that every fault meets work in flight.
        while (serial >= allowed) await sleep(20);
        if (index % 2) telegram.say(Number(sender), `#${serial}#`);
        else {
          const post = () => fleet.post(homes[turn++ % homes.length], sender, `#${serial}#`, AbortSignal.timeout(3000));
          while (!(await post())) await sleep(100);
        }
      }
    }),
  );

  for (const [index, fault] of faults.entries()) {
    const before = heard().length;
    allowed = Math.ceil((each * (index + 1)) / (faults.length + 1));
    while (heard().length < before + senders / 2) await sleep(5);
    let victim;
    while (!victim) [victim] = await fleet.pollers();
    const others = fault === "database" ? homes : homes.filter((home) => home !== victim);
    const struckAt = Date.now();
    if (fault === "kill") await victim.stop("SIGKILL");
    else if (fault === "pause") signalBoth(victim, "SIGSTOP");
    else await postgres.stop("SIGQUIT").then(postgres.start);
    while ((await fleet.pollers(others)).length === 0) await sleep(100);
    failoverMs[fault] = Math.max(failoverMs[fault] ?? 0, Date.now() - struckAt);
    if (fault === "kill") await victim.start();
    if (fault === "pause") signalBoth(victim, "SIGCONT");
  }
  allowed = each;
  await writing;
  const isDrained = ({ queue }) => queue.inbound + queue.outbound === 0;
  while (telegram.pending() > 0 || !isDrained(await ask(homes[0], "channels.status"))) await sleep(100);
  const { messages: reported } = await ask(homes[0], "message.undelivered", { limit: senders * each });
  return { ...tally(ids, each, heard(), reported), failoverMs };
}
