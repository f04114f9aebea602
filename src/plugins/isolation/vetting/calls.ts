import { locateSession } from "../../../agent/agents.ts";
import type { DrawingRequest, SpeechRequest } from "../../../capabilities/providers.ts";
import type { Arrival } from "../../../channels/receive.ts";
import type { Address } from "../../../channels/send-calls.ts";
import type { ConfigChange } from "../../../config/changes.ts";
import { mapLeaves } from "../../../config/redact.ts";
import type { Reply } from "../../../core/messages.ts";
import { type Awaitable, isRecord, valueAt } from "../../../core/values.ts";
import type { HostCalls } from "../../../host/plugin-calls.ts";
import type { InvokeOptions } from "../../../tools/plugin-calls.ts";
import { ownsChannel, requireKnownChannel } from "./claims.ts";
import { grantOf, type Petitioner, refusal, requirePermission, vetModelUse } from "./petitioner.ts";
import {
  announces,
  awaitsRun,
  configuresSession,
  findsSession,
  listsSessions,
  queuesEvent,
  startsTurn,
  usesSession,
  wakesSession,
} from "./sessions.ts";
import { reachOfSources } from "./tools.ts";

/** Throws to refuse a call. It may also replace the arguments. */
type Check = (petitioner: Petitioner, args: never) => Awaitable<void>;

const open: Check = () => {};

/** What the gateway does for a restricted plugin. A call that is not listed is refused, so a new one starts out closed. */
const CHECKS: { [Subject in keyof HostCalls]?: Partial<Record<keyof HostCalls[Subject], Check>> } = {
  agent: {
    run: startsTurn,
    spawn: startsTurn,
    waitFor: awaitsRun,
    findSession: findsSession,
    listSessions: listsSessions,
    configureSession: configuresSession,
    messages: usesSession,
    summarise: usesSession,
    endSession: usesSession,
    deleteSession: usesSession,
    enqueueEvent: queuesEvent,
    announce: announces,
    requestHeartbeat: wakesSession,
    runHeartbeat: wakesSession,
    notesDir: open,
  },
  approvals: { ask: open, store: open, list: open, take: open, judgeCommand: open, answer: answersRequest },
  capabilities: {
    speak: speaks,
    draw: draws,
    searchWeb: (petitioner) => requirePermission(petitioner, "network", "search the web"),
    lookWithModel: vetModelUse,
    accessTo: wantsKey,
    listVoices: open,
    understand: open,
    maxBytesToUnderstand: open,
    embeddingModel: open,
    embed: open,
  },
  channels: {
    receive: handsInMessage,
    dispatch: handsInMessage,
    send: sendsMessage,
    sendAtOnce: sendsMessage,
    listPaired: forOwnChannel(0),
    requestPairing: forOwnChannel(0),
    callButtonHandler: forOwnChannel(0),
    screenOwnSend: forOwnChannel(0),
    reportOwnSend: forOwnChannel(0),
    followOwner: forOwnChannel(1),
    currentBinding: open,
    requestBinding: open,
    detachBinding: open,
    hasButtonHandler: open,
    isLoaded: open,
    listCommands: open,
    saveMedia: open,
    sendingHooksInUse: open,
  },
  config: { edit: editsConfig },
  gateway: { broadcast: broadcasts },
  models: { complete: vetModelUse, describe: open, list: open },
  records: { get: open, entries: open, set: open, add: open, take: open },
  tools: { invoke: invokesTool },
};

/** The arguments with which the gateway is willing to make a call. */
export async function vetCall(
  petitioner: Petitioner,
  subject: string,
  name: string,
  sent: unknown[],
): Promise<unknown[]> {
  const check = valueAt(CHECKS, [subject, name]) as Check | undefined;
  if (!check) throw refusal(petitioner, `use ${subject}.${name}`);
  // Its process may send any iterable, on which a replaced argument would not take.
  const args = [...sent];
  await check(petitioner, args as never);
  return args;
}

function invokesTool(petitioner: Petitioner, args: [string, unknown, InvokeOptions?]): void {
  const behalf = { ...locateSession(petitioner.host.config.current), ...args[2]?.caller };
  // The gateway cannot tell a caller that it handed out from one that the plugin made up.
  const rights = { origin: "plugin", isOwner: false, workspaceDir: undefined, grant: grantOf(petitioner) } as const;
  args[2] = { ...args[2], caller: { ...behalf, ...rights } };
}

/** A request that is awaited holds up something of the gateway's, such as a tool call or the binding of a chat. */
async function answersRequest(petitioner: Petitioner, [id, answer]: [string, string]): Promise<void> {
  const { isAwaited } = await (await import("../../../approvals/desk.ts")).deskOf(petitioner.host).requirePending(id);
  if (isAwaited && answer !== "deny") throw refusal(petitioner, "approve what the gateway is waiting on");
}

/** The argument at `position` is a channel's name, or holds one. */
function forOwnChannel(position: number): Check {
  return (petitioner, args: unknown[]) => {
    const channel = isRecord(args[position]) ? args[position].channel : args[position];
    if (!ownsChannel(petitioner, channel)) throw refusal(petitioner, `act for the channel "${channel}"`);
    requireKnownChannel(petitioner, channel);
  };
}

async function handsInMessage(petitioner: Petitioner, [arrival]: [Arrival]): Promise<void> {
  await (await import("../../../channels/confine.ts")).confineArrival(petitioner, arrival);
  requireKnownChannel(petitioner, arrival.conversation.channel);
}

/** Its own channel does the sending with its own rights. On another's, it is held to the rules of the `message` tool. */
function sendsMessage(petitioner: Petitioner, [{ channel }, { mediaUrls }]: [Address, Reply]): void {
  if (!ownsChannel(petitioner, channel)) throw refusal(petitioner, `send on "${channel}" except by the message tool`);
  for (const permission of reachOfSources(mediaUrls)) requirePermission(petitioner, permission, "send that file");
}

/** Any other setting of a provider's could be the address to which it sends its key. */
const MANNER_OF_SPEECH =
  /^(?:provider|(?:speaker)?voice(?:Id)?|model(?:Id)?|lang(?:uage(?:Code)?)?|instructions|speed|rate|pitch|volume|stability|style|similarityBoost|useSpeakerBoost|outputFormat|timeoutMs)$/i;

function speaks(petitioner: Petitioner, [request]: [SpeechRequest]): void {
  mapLeaves(request.overrides ?? {}, (_value, path) => {
    if (!MANNER_OF_SPEECH.test(String(path.at(-1)))) throw refusal(petitioner, `override tts.${path.join(".")}`);
  });
}

function draws(_petitioner: Petitioner, args: [DrawingRequest]): void {
  const known = "prompt count size aspectRatio resolution inputImages provider model timeoutMs signal".split(" ");
  args[0] = Object.fromEntries(Object.entries(args[0]).filter(([key]) => known.includes(key))) as DrawingRequest;
}

/** It gets a key only for a model provider of its own. */
function wantsKey(_petitioner: Petitioner, args: [providerId: string, onlyIfOwn: boolean]): void {
  args[1] = true;
}

/** Clients would believe these, and show the operator, say, a request that is not the one they approve. */
const GATEWAY_EVENTS = /^(?:agent|approval|channels|chat|config|pairing|plugins|session)(?:\.|$)/;

function broadcasts(petitioner: Petitioner, [event]: [string]): void {
  if (GATEWAY_EVENTS.test(event)) throw refusal(petitioner, `send the gateway's own event "${event}"`);
}

function editsConfig(petitioner: Petitioner, args: [ConfigChange[]]): void {
  // A function from its process could show this check one thing, and the config another.
  args[0] = structuredClone(args[0]);
  const own = ["plugins", "entries", petitioner.pluginId, "config"];
  for (const { path, value } of args[0]) {
    if (!own.every((key, at) => path[at] === key)) throw refusal(petitioner, `change ${path.join(".")}`);
    // A reference would be filled in with a secret, and handed back. One that the user wrote reads as text here.
    const isInReference = path.some(
      (_, at) => typeof valueAt(petitioner.host.config.current, path.slice(0, at)) === "string",
    );
    const keys = Object.fromEntries(path.map((key) => [key, 0]));
    if (isInReference || /\$\{|"\$include"|"source":/.test(JSON.stringify([keys, value]))) {
      throw refusal(petitioner, "put a reference to a secret or a file in its config");
    }
  }
}
