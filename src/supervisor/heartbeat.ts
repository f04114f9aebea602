import { createHook, executionAsyncResource } from "node:async_hooks";
import { currentScope, type Scope, watchScopes } from "../core/scope.ts";
import { SUPERVISED_VARIABLE } from "./needed.ts";
import { type Handover, type Incident, writeBeat, writeRunning } from "./pulse.ts";
import { BEAT_MS } from "./stall.ts";

/**
 * Each change of hands costs a system call. Past this many in a beat, a plugin stays named until another runs,
 * which keeps a busy gateway quick and still names the right plugin whenever one is at fault.
 */
const CLEARS_PER_BEAT = 50;

let beats = 0;
let clearsLeft = CLEARS_PER_BEAT;
let named = "";
let namedAtLoad = false;
let beatenAt = Number.POSITIVE_INFINITY;

/** Starts telling the supervisor, if there is one, how this gateway is. Answers what ended the gateway before it. */
export function startHeartbeat(): Incident | undefined {
  const handover = process.env[SUPERVISED_VARIABLE];
  if (handover === undefined) return undefined;
  const { supervisorPid, incident }: Handover = JSON.parse(handover);
  delete process.env[SUPERVISED_VARIABLE];
  beat();
  watchScopes(name);
  createHook({ before: beforeCallback }).enable();
  // A supervisor that is killed just as it starts this process has had no time to tether it.
  setInterval(() => (process.ppid === supervisorPid ? beat() : process.exit(1)), BEAT_MS).unref();
  process.on("exit", () => writeRunning("", false));
  return incident;
}

/** For each plugin that loads, because a long start may never get round to a timer. */
export function beatIfDue(): void {
  if (performance.now() - beatenAt >= BEAT_MS / 2) beat();
}

function beat(): void {
  beatenAt = performance.now();
  clearsLeft = CLEARS_PER_BEAT;
  name(currentScope());
  writeBeat(++beats);
}

/** A plugin stays named while the gateway's promises take in its answer, and no longer. */
function beforeCallback(): void {
  const scope = currentScope();
  const isPlugins = scope !== undefined && !scope.isCore;
  if (isPlugins || (clearsLeft > 0 && !(executionAsyncResource() instanceof Promise))) name(scope);
}

function name(scope: Scope | undefined): void {
  const id = scope === undefined || scope.isCore ? "" : scope.id;
  const isAtLoad = id !== "" && !scope?.isMounted;
  if ((id === named && isAtLoad === namedAtLoad) || (id === "" && clearsLeft-- <= 0)) return;
  named = id;
  namedAtLoad = isAtLoad;
  writeRunning(id, isAtLoad);
}
