import type { EventEmitter } from "node:events";
import { constants } from "node:os";
import { detailsOf, messageOf, Problem } from "../../../core/errors.ts";
import type { Logger } from "../../../core/log.ts";
import type { Scope } from "../../../core/scope.ts";
import { memoize } from "../../../core/values.ts";
import { culpritOf } from "./culprit.ts";
import { removeListenersAtUnload } from "./leftovers.ts";

const LOGGED_A_MINUTE = 10;

export const STRAY_EVENTS: Record<string | symbol, string> = {
  uncaughtException: "Uncaught error",
  unhandledRejection: "Unhandled rejection",
};

/** Errors that were logged when they were thrown. */
const reported = new WeakSet<object>();

let isContaining = false;
const released = new WeakSet<Scope>();

/** Lets a plugin end this process after all, as the one whose command it is running may. */
export function release(scope: Scope): void {
  released.add(scope);
}

function containedCulpritOf(error: unknown): Scope | undefined {
  const culprit = culpritOf(error);
  return culprit && !released.has(culprit) ? culprit : undefined;
}

/**
 * From now on, what would end this process is pinned on the plugin that did it, and the process goes on.
 * With `log`, it also survives errors that no plugin can be blamed for.
 */
export function containFaults(log?: Logger): void {
  if (isContaining) return;
  isContaining = true;
  const emit = process.emit.bind(process) as (event: string | symbol, ...args: unknown[]) => boolean;
  // Plugins' own listeners for these events tend to exit, and an error inside one cannot be survived.
  process.emit = ((event: string | symbol, ...args: unknown[]): boolean => {
    const what = Object.hasOwn(STRAY_EVENTS, event) && STRAY_EVENTS[event];
    if (!what) return emit(event, ...args);
    const [error] = args;
    if (reported.has(error as object)) return true;
    const culprit = containedCulpritOf(error);
    if (culprit) reportStray(culprit, what, error);
    else if (log) log.error(`${what}: ${detailsOf(error)}`);
    else return emit(event, ...args);
    return true;
  }) as typeof process.emit;
  removeListenersAtUnload();

  const { exit, abort, kill } = process;
  // An explicit `undefined` would reset the exit code.
  process.exit = (...code) => refuseToPlugins(`process.exit(${code.join()})`) ?? exit.apply(process, code);
  process.abort = () => refuseToPlugins("process.abort()") ?? abort.call(process);
  process.kill = (pid, signal = "SIGTERM") => {
    const isOwn = [0, process.pid, -process.pid, process.ppid].includes(Number(pid));
    if (isOwn && asksToStop(signal)) refuseToPlugins(`process.kill() on the gateway, with ${signal}`);
    return kill.call(process, pid, signal);
  };
}

function asksToStop(signal: string | number): boolean {
  const names = ["SIGTERM", "SIGINT", "SIGHUP", "SIGQUIT", "SIGKILL", "SIGSTOP", "SIGUSR1"] as const;
  return names.some((name) => signal === name || signal === constants.signals[name]);
}

function refuseToPlugins(call: string): undefined {
  const trace = new Error(call);
  const culprit = containedCulpritOf(trace);
  if (!culprit) return undefined;
  const error = new Problem("REFUSED", `${culprit.title} called ${call}, which was refused`, {
    fix: "A plugin should throw an error instead.",
  });
  reported.add(error);
  reportStray(culprit, "Exit refused", trace);
  throw error;
}

/** Has the listeners of a request or response run as the plugin that was handed it, though the socket is the gateway's. */
export function emitAs(scope: Scope, stream: EventEmitter): void {
  const { emit } = Object.getPrototypeOf(stream) as EventEmitter;
  stream.emit = (event, ...args) => {
    const send = (): boolean => emit.call(stream, event, ...args);
    try {
      // On this event, Node goes on to the socket's next request.
      return event === "finish" ? send() : scope.run(send);
    } catch (error) {
      // Thrown into Node's parser, it would fail whichever request came next on that socket.
      if (!reported.has(error as object)) reportStray(scope, "Uncaught error", error);
      return true;
    }
  };
}

const allowanceOf = memoize((_scope: Scope) => ({ since: 0, used: 0 }));

/** Every fault is counted for status. A timer that throws on every tick is kept from flooding the log. */
export function reportStray(scope: Scope, what: string, error: unknown): void {
  scope.countError(`${what}: ${messageOf(error)}`);
  const allowance = allowanceOf(scope);
  if (Date.now() - allowance.since > 60_000) Object.assign(allowance, { since: Date.now(), used: 0 });
  if (++allowance.used < LOGGED_A_MINUTE) scope.log.error(`${what}: ${detailsOf(error)}`);
  else if (allowance.used === LOGGED_A_MINUTE)
    scope.log.error("More errors follow. For a minute, they are only counted.");
}
