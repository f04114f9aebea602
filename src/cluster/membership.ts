import { hostname } from "node:os";
import { messageOf } from "../core/errors.ts";
import { valueAt } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import { VERSION } from "../host/versions.ts";
import { pluginsOf } from "../plugins/manager.ts";
import type { Member } from "./cluster.ts";

declare module "./cluster.ts" {
  interface News {
    broadcast: [event: string, payload: unknown];
  }
}

/** Events that are about one gateway, or too many to pass through the database. */
const isLocal = (event: string, payload: unknown): boolean =>
  event === "plugins.changed" || event === "agent" || (event === "chat" && valueAt(payload, ["state"]) === "delta");

/** Keeps this gateway in the list of members, and lets its WebSocket clients hear what happens on the others. */
export async function takePart(host: Host): Promise<void> {
  const { activity, cluster, scope } = host;
  const introduce = (): Promise<void> =>
    cluster.introduce(describe(host)).catch((error: unknown) => scope.log.warn(messageOf(error)));
  let isRelaying = false;
  activity.on("broadcast", (event, payload) => {
    if (event === "plugins.changed") void introduce();
    if (!isRelaying && !isLocal(event, payload)) cluster.tell("broadcast", [event, payload]);
  });
  cluster.on("broadcast", (news) => {
    isRelaying = true;
    try {
      activity.emit("broadcast", ...news);
    } finally {
      isRelaying = false;
    }
  });
  cluster.on("joined", introduce);
  await introduce();
}

function describe(host: Host): Member {
  const loaded = pluginsOf(host)
    .list()
    .flatMap(({ plan: { plugin }, running }) => (running ? [[plugin.id, plugin.version ?? "unversioned"]] : []));
  return {
    id: host.cluster.id,
    hostname: hostname(),
    pid: process.pid,
    version: VERSION,
    startedAt: Math.round(performance.timeOrigin),
    plugins: Object.fromEntries(loaded),
  };
}

export interface Roster {
  gateways: Member[];
  warnings: string[];
}

export async function rosterOf({ cluster }: Host): Promise<Roster> {
  try {
    const gateways = await cluster.members();
    return { gateways, warnings: differencesOf(gateways) };
  } catch (error) {
    return { gateways: [], warnings: [messageOf(error)] };
  }
}

function differencesOf(gateways: Member[]): string[] {
  const compare = (subject: string, versionOn: (gateway: Member) => string | undefined): string[] => {
    if (new Set(gateways.map(versionOn)).size < 2) return [];
    const each = gateways.map((gateway) => `${versionOn(gateway) ?? "not loaded"} on ${gateway.id}`);
    return [`${subject} differs between the gateways: ${each.join(", ")}.`];
  };
  const ids = new Set(gateways.flatMap(({ plugins }) => Object.keys(plugins)));
  return [
    ...compare("Pulseclaw", ({ version }) => version),
    ...[...ids].flatMap((id) => compare(`Plugin "${id}"`, ({ plugins }) => plugins[id])),
  ];
}
