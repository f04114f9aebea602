import { AsyncLocalStorage } from "node:async_hooks";
import type { Caller } from "../../core/caller.ts";
import { untilAborted } from "../../core/deadline.ts";
import { isProblem, messageOf, Problem } from "../../core/errors.ts";
import { fire } from "../../core/hooks.ts";
import { memoize, randomId } from "../../core/values.ts";
import type { Host } from "../../host/host.ts";
import { locateSession } from "../agents.ts";
import { askEngine } from "../context/engine.ts";
import { runTurn } from "../turn.ts";
import { subagentSettings } from "./settings.ts";

declare module "../../cluster/cluster.ts" {
  interface News {
    stopSubagents: string;
  }
}

const MOST_WAITING = 100;
const MOST_REMEMBERED = 500;

const BRIEFING = `You are a subagent with one task, given by another agent or a program. Nobody can answer your questions.
Do the task, and end with a report of the result. That last message is all that is passed on.`;

export interface Errand {
  task: string;
  /** On whose behalf it runs. The child gets no more rights than this caller has. */
  parent: Caller;
  label?: string;
  agentId?: string;
  /** Absent means a new session. */
  sessionKey?: string;
  model?: string;
  thinking?: string;
  extraSystemPrompt?: string;
  timeoutMs?: number;
}

export interface Outcome {
  status: "ok" | "error" | "timeout" | "killed";
  text?: string;
  mediaUrls?: string[];
  error?: string;
}

export interface Run {
  runId: string;
  sessionKey: string;
  label: string;
  parent: Caller;
  depth: number;
  startedAt: number;
  stop: AbortController;
  done: Promise<Outcome>;
  outcome?: Outcome;
  /** Set when it was stopped only because the gateway stops. */
  isAbandoned?: boolean;
}

/** The run whose turn led to the code that is running, so that a plugin's tool cannot start a chain without end. */
const enclosing = new AsyncLocalStorage<Run>();

/** The subagents of one gateway. They do not outlive it. */
class Subagents {
  readonly #host: Host;
  readonly #runs = new Map<string, Run>();
  readonly #waiting: (() => void)[] = [];
  #running = 0;

  constructor(host: Host) {
    this.#host = host;
    host.cluster.on("stopSubagents", (sessionKey) => this.killChildren(sessionKey));
    host.scope.onClose("Stopping the subagents", () => {
      for (const run of this.#runs.values()) {
        run.isAbandoned = !run.outcome;
        this.kill(run);
      }
    });
  }

  find(runId: string): Run | undefined {
    return this.#runs.get(runId);
  }

  childrenOf(sessionKey: string): Run[] {
    return [...this.#runs.values()].filter(({ parent }) => parent.sessionKey === sessionKey);
  }

  kill(run: Run): void {
    run.stop.abort(new Problem("CANCELLED", `The subagent "${run.label}" was stopped.`));
  }

  /** Stops the session's subagents that `isMeant` picks, and gives those that were at work. */
  killChildren(sessionKey: string, isMeant: (run: Run) => boolean = () => true): Run[] {
    const doomed = this.childrenOf(sessionKey).filter((run) => !run.outcome && isMeant(run));
    for (const run of doomed) this.kill(run);
    return doomed;
  }

  /** Resolves once the run is accepted. Its `done` never rejects. */
  async spawn(errand: Errand): Promise<Run> {
    const host = this.#host;
    const { task, parent } = errand;
    if (typeof task !== "string" || !task.trim()) throw new Problem("BAD_INPUT", "A subagent needs a task.");
    const wanted = errand.sessionKey ?? `subagent:${randomId()}`;
    const { agentId, sessionKey } = locateSession(host.config.current, wanted, errand.agentId ?? parent.agentId);
    const label = errand.label ?? task.trim().slice(0, 60);
    const { channel, accountId, chatId: to, threadId } = parent.conversation ?? {};
    const requester = { channel, accountId, to, threadId };
    const event = { childSessionKey: sessionKey, agentId, label, mode: "run", requester, threadRequested: false };

    this.#admit(parent);
    const verdict = await fire(host, "subagentSpawning", event, parent);
    if (verdict?.status === "error") throw new Problem("REFUSED", `A plugin refused the subagent: ${verdict.error}`);
    // Asked again, since others may have been accepted while the hook ran.
    const { depth, above } = this.#admit(parent);

    const runId = randomId();
    const run = { runId, sessionKey, label, parent, depth, startedAt: Date.now(), stop: new AbortController() } as Run;
    this.#remember(run);
    above?.done.then(() => this.kill(run));
    const caller: Caller = { ...parent, agentId, sessionKey, sessionId: undefined, runId, trigger: "subagent" };
    run.done = this.#see(run, errand, caller, event);
    return run;
  }

  #admit(parent: Caller): { depth: number; above?: Run } {
    const { maxSpawnDepth, maxChildrenPerAgent } = subagentSettings(this.#host.config.current, parent.agentId);
    const active = [...this.#runs.values()].filter(({ outcome }) => !outcome);
    const above = active.find((run) => run.sessionKey === parent.sessionKey || run === enclosing.getStore());
    const depth = (above?.depth ?? 0) + 1;
    const refuse = (what: string, fix: string): Problem => new Problem("LIMIT_EXCEEDED", what, { fix });
    if (depth > maxSpawnDepth) {
      throw refuse(
        `Subagents may be nested ${maxSpawnDepth} deep`,
        "Do the work here, or raise agents.defaults.subagents.maxSpawnDepth.",
      );
    }
    const siblings = active.filter((run) => run.parent.sessionKey === parent.sessionKey && run.depth === depth);
    if ((parent.origin !== "plugin" || above) && siblings.length >= maxChildrenPerAgent) {
      throw refuse(
        `This session already has ${siblings.length} subagents at work`,
        "Wait for one, or raise agents.defaults.subagents.maxChildrenPerAgent.",
      );
    }
    if (active.length - this.#running >= MOST_WAITING)
      throw refuse(`${MOST_WAITING} subagents are waiting to start`, "Try again later.");
    return { depth, above };
  }

  #remember(run: Run): void {
    this.#runs.set(run.runId, run);
    for (const old of this.#runs.values()) {
      if (this.#runs.size <= MOST_REMEMBERED) return;
      if (old.outcome) this.#runs.delete(old.runId);
    }
  }

  /** Sees a run through, and tells the hooks and the context engine of its start and end. */
  async #see(run: Run, errand: Errand, caller: Caller, event: { childSessionKey: string }): Promise<Outcome> {
    const host = this.#host;
    const { runId, parent, sessionKey: childSessionKey } = run;
    await askEngine(host, "prepareSubagentSpawn", (engine) =>
      engine.beforeSubagent({ parentSessionKey: parent.sessionKey, childSessionKey }),
    );
    void fire(host, "subagentSpawned", { ...event, runId }, parent);
    const outcome = await this.#inSlot(run, () => enclosing.run(run, () => this.#work(run, errand, caller))).catch(
      (error: unknown): Outcome => ({
        status: run.stop.signal.aborted ? "killed" : isProblem(error, "TIMED_OUT") ? "timeout" : "error",
        error: messageOf(error),
      }),
    );
    run.outcome = outcome;
    const ending = { runId, outcome: outcome.status, error: outcome.error, endedAt: Date.now() };
    const reason = { ok: "subagent-complete", killed: "subagent-killed" }[outcome.status as string] ?? "subagent-error";
    void fire(host, "subagentProgress", { ...ending, childSessionKey, phase: "ended" }, parent);
    void fire(
      host,
      "subagentEnded",
      { ...ending, targetSessionKey: childSessionKey, targetKind: "subagent", reason },
      parent,
    );
    void askEngine(host, "onSubagentEnded", (engine) => engine.afterSubagent(childSessionKey));
    return outcome;
  }

  /** A nested run works in its parent's slot, which would otherwise be held by a parent that waits for it. */
  async #inSlot(run: Run, work: () => Promise<Outcome>): Promise<Outcome> {
    if (run.depth > 1) return work();
    try {
      while (this.#running >= subagentSettings(this.#host.config.current).maxConcurrent) {
        await untilAborted(new Promise<void>((resolve) => this.#waiting.push(resolve)), run.stop.signal);
      }
      this.#running++;
      return await work().finally(() => this.#running--);
    } finally {
      for (const wake of this.#waiting.splice(0)) wake();
    }
  }

  async #work({ runId, parent, stop }: Run, errand: Errand, caller: Caller): Promise<Outcome> {
    const defaults = subagentSettings(this.#host.config.current, parent.agentId);
    stop.signal.throwIfAborted();
    void fire(this.#host, "subagentProgress", { childSessionKey: caller.sessionKey, runId, phase: "started" }, parent);
    const { text, mediaUrls } = await runTurn(this.#host, {
      caller,
      prompt: errand.task,
      model: errand.model ?? defaults.model ?? (caller.agentId === parent.agentId ? parent.model : undefined),
      thinking: errand.thinking ?? defaults.thinking,
      extraSystemPrompt: [BRIEFING, errand.extraSystemPrompt].filter(Boolean).join("\n\n"),
      timeoutMs: errand.timeoutMs || (defaults.runTimeoutSeconds ?? 0) * 1000 || undefined,
      signal: stop.signal,
    });
    return { status: "ok", text, mediaUrls };
  }
}

export const subagentsOf = memoize((host: Host) => new Subagents(host));
