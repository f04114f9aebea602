import type { Caller } from "../core/caller.ts";
import { detailsOf, messageOf, Problem } from "../core/errors.ts";
import type { ApprovalDecision } from "../core/hook-events.ts";
import type { Entry } from "../core/registry.ts";
import { type Awaitable, memoize, randomId } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import { announceRequest, tellAsker } from "./notices.ts";
import { approvalTimeoutSeconds } from "./settings.ts";
import { type Answer, type Approval, ApprovalStore } from "./store.ts";

/** Told when a person answers one of its plugin's stored requests. What it returns is said in the chat that asked. */
export interface ApprovalListener {
  answered(id: string): Awaitable<string | undefined | void>;
}

declare module "../core/registry.ts" {
  interface Contributions {
    approvalListener: ApprovalListener;
  }
}

export type Question = Omit<Approval, "id" | "isAwaited" | "createdAt" | "expiresAt">;

const MOST_PENDING_IN_A_SESSION = 100;
const LONGEST_LIFE_MS = 365 * 24 * 60 * 60_000;
const LISTENER_TIMEOUT_MS = 60 * 60_000;

/** An awaited request stays only while its process renews it, so that nobody approves a call which died. */
const LEASE_MS = 10_000;
const RENEW_EVERY_MS = 1000;

/** Where requests are made and answered. Whoever calls `answer` has checked that the person may. */
class ApprovalDesk {
  readonly store: ApprovalStore;
  readonly #host: Host;
  readonly #waiting = new Map<string, () => void>();

  constructor(host: Host) {
    this.#host = host;
    this.store = new ApprovalStore(host.db);
    host.scope.onClose("approvals", () => {
      for (const wake of this.#waiting.values()) wake();
    });
  }

  /** Asks, and waits until a person answers, the time is up or `signal` aborts. */
  async ask(question: Question, signal?: AbortSignal, timeoutMs?: number): Promise<ApprovalDecision> {
    if (signal?.aborted) return "cancelled";
    const waitMs = timeoutMs || approvalTimeoutSeconds(this.#host.config.current) * 1000;
    const approval = await this.#open(question, waitMs, true);
    await this.#untilSettled(approval, signal);
    const answer = await this.store.withdraw(approval.id);
    if (answer) return signal?.aborted ? "cancelled" : answer;
    const decision = Date.now() >= approval.expiresAt ? "timeout" : "cancelled";
    this.#host.activity.emit("broadcast", "approval.resolved", { id: approval.id, decision });
    return decision;
  }

  /** Asks without waiting. The plugin gets `payload` back, once, when it takes the answer. */
  leave(question: Question, payload: unknown, ttlMs: number): Promise<Approval> {
    return this.#open(question, ttlMs, false, payload);
  }

  async requirePending(id: string): Promise<Approval> {
    const approval = await this.store.findPending(id.toLowerCase());
    if (!approval) throw notPending(id);
    return approval;
  }

  async answer(approval: Approval, answer: Answer, by: string): Promise<void> {
    const { id, title, answers } = approval;
    if (!answers.includes(answer)) {
      throw new Problem("BAD_INPUT", `Request ${id} cannot be answered with ${answer}`, {
        fix: `Use ${answers.join(" or ")}.`,
      });
    }
    if (answer !== "deny") refuseWrongApprover(approval, by);
    if (!(await this.store.answer(id, answer, by))) throw notPending(id);
    this.#host.log.logger("approvals").info(`${by} answered ${id} (${title}) with ${answer}.`);
    this.#host.activity.emit("broadcast", "approval.resolved", { id, decision: answer, by });
    this.#waiting.get(id)?.();
  }

  /** Answers for a person, and lets the plugin that asked carry on in the background. */
  async resolve(id: string, answer: Answer, by: string): Promise<Approval> {
    const approval = await this.requirePending(id);
    await this.answer(approval, answer, by);
    const listener = this.#host.registry.list("approvalListener").find(({ scope }) => scope.id === approval.plugin);
    if (listener && !approval.isAwaited) void this.#handOver(approval, listener);
    return approval;
  }

  /** Hands a plugin the answers that came while it was not running. */
  async catchUp(listener: Entry<"approvalListener">): Promise<void> {
    for (const approval of await this.store.answered(listener.scope.id)) {
      if (!approval.isAwaited) void this.#handOver(approval, listener);
    }
  }

  async #open(question: Question, lifeMs: number, isAwaited: boolean, payload?: unknown): Promise<Approval> {
    if (!(lifeMs > 0))
      throw new Problem("BAD_INPUT", `The time limit of "${question.title}" must be a number above 0.`);
    await this.#refuseFlood(question.caller);
    const createdAt = Date.now();
    const id = randomId().slice(-12);
    const approval = {
      ...question,
      id,
      isAwaited,
      createdAt,
      expiresAt: createdAt + Math.min(Math.ceil(lifeMs), LONGEST_LIFE_MS),
    };
    await this.store.add(approval, isAwaited ? leaseOf(approval) : approval.expiresAt, payload);
    void announceRequest(this.#host, approval);
    return approval;
  }

  async #refuseFlood({ sessionKey }: Caller): Promise<void> {
    const pending = (await this.store.pending()).filter(({ caller }) => caller.sessionKey === sessionKey);
    if (pending.length < MOST_PENDING_IN_A_SESSION) return;
    throw new Problem("LIMIT_EXCEEDED", `This session already has ${pending.length} requests waiting for approval`, {
      fix: 'Answer some first: see "pulseclaw approvals list".',
    });
  }

  /** Renewing the lease also finds an answer that another process gave. */
  async #untilSettled(approval: Approval, signal?: AbortSignal): Promise<void> {
    const isOver = (): boolean => signal?.aborted || this.#host.scope.closed || Date.now() >= approval.expiresAt;
    while (!isOver() && !(await this.store.keep(approval.id, leaseOf(approval)))) {
      await new Promise<void>((resolve) => {
        const wake = (): void => {
          clearTimeout(timer);
          signal?.removeEventListener("abort", wake);
          this.#waiting.delete(approval.id);
          resolve();
        };
        const timer = setTimeout(wake, Math.min(RENEW_EVERY_MS, approval.expiresAt - Date.now()));
        signal?.addEventListener("abort", wake);
        this.#waiting.set(approval.id, wake);
      });
    }
  }

  async #handOver(approval: Approval, { item, scope }: Entry<"approvalListener">): Promise<void> {
    const text = await scope
      .call(`approval ${approval.id}`, LISTENER_TIMEOUT_MS, () => item.answered(approval.id))
      .catch((error: unknown) => {
        scope.log.error(`Could not act on the answer to ${approval.id}: ${detailsOf(error)}`);
        return `"${approval.title}" failed: ${messageOf(error)}`;
      });
    if (text) await tellAsker(this.#host, approval, { text });
  }
}

function refuseWrongApprover({ id, approvers: { only, not } = {} }: Approval, by: string): void {
  const isNamed = (name: string): boolean => name === by || name === by.slice(by.indexOf(":") + 1);
  if (only && !isNamed(only)) throw new Problem("REFUSED", `Request ${id} must be approved by ${only}, not by ${by}.`);
  if (not && isNamed(not)) throw new Problem("REFUSED", `Request ${id} must be approved by someone other than ${by}.`);
}

const leaseOf = ({ expiresAt }: Approval): number => Math.min(Date.now() + LEASE_MS, expiresAt);

export function notPending(id: string): Problem {
  return new Problem("NOT_FOUND", `No request "${id}" is waiting: it was answered, has expired or never existed`, {
    fix: 'See those that are with /approve or "pulseclaw approvals list".',
  });
}

export const deskOf = memoize((host: Host) => new ApprovalDesk(host));
