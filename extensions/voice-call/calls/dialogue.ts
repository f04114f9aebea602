import { createDeferred, type Deferred } from "openclaw/plugin-sdk/extension-shared";
import { formatDuration, messageOf, Problem, untilAborted, withDeadline } from "openclaw/plugin-sdk/plugin-kit";
import { sleep } from "openclaw/plugin-sdk/runtime-env";
import { askAgent } from "./agent.ts";
import type { Context } from "./context.ts";
import type { LiveCall } from "./live-call.ts";

const APOLOGY = "Sorry, something went wrong. Please say that again.";

/** Who speaks when on one call. What the other person says goes to whoever asked, or else to the agent. */
export class Dialogue {
  readonly #context: Context;
  readonly #live: LiveCall;
  readonly #opened = createDeferred();
  /** Settles when all that is queued has been said. */
  #queue: Promise<unknown>;
  #isOpening = true;
  #interruptions = 0;
  #question?: { isAsked: boolean; answer: Deferred<string> };
  /** What the agent's session lacks: words that others had spoken on the call, and words that wait for a reply. */
  readonly #told: string[];
  readonly #unanswered: string[] = [];
  #isReplying = false;

  constructor(context: Context, live: LiveCall) {
    this.#context = context;
    this.#live = live;
    this.#told = [live.call.opening];
    this.#queue = untilAborted(this.#opened.promise, live.over).catch(() => {});
  }

  /** People pick up with a "Hello?", which must neither cut off the reason for the call nor get a reply. */
  get isAttentive(): boolean {
    const { mode, direction } = this.#live.call;
    return mode === "conversation" && !(this.#isOpening && direction === "outbound");
  }

  /** The call was answered, and `opening` resolves when its first words have been said. */
  begin(opening: Promise<unknown>): void {
    const run = async (): Promise<void> => {
      await opening;
      this.#isOpening = false;
      this.#opened.resolve();
      if (this.#live.call.mode === "notify") await this.#hangUpWhenQuiet();
    };
    run().catch((error: unknown) => this.#live.giveUp("failed", messageOf(error)));
  }

  /** Says something after all that is queued. Resolves to whether it was said to its end. */
  tell(text: string): Promise<boolean> {
    this.#told.push(text);
    return this.#say(text);
  }

  async ask(text: string, signal?: AbortSignal): Promise<string> {
    const { call, over } = this.#live;
    if (call.mode === "notify") {
      throw new Problem("REFUSED", "A notify call does not listen", { fix: 'Place it with the mode "conversation".' });
    }
    if (this.#question) throw new Problem("CONFLICT", "Another request already waits for an answer on this call.");
    const question = { isAsked: false, answer: createDeferred<string>() };
    // Transcription can fail before anything awaits the answer.
    question.answer.promise.catch(() => {});
    this.#question = question;
    this.#told.push(text);
    const { transcriptTimeoutMs } = this.#context.settings;
    const late = (): Problem =>
      new Problem("TIMED_OUT", `Nothing was said for ${formatDuration(transcriptTimeoutMs)}. The call is still up.`);
    const stop = signal ? AbortSignal.any([signal, over]) : over;
    try {
      const asking = this.#say(text, () => {
        question.isAsked = true;
      });
      await untilAborted(Promise.race([asking, question.answer.promise]), stop);
      return await withDeadline(untilAborted(question.answer.promise, stop), transcriptTimeoutMs, late);
    } finally {
      if (this.#question === question) this.#question = undefined;
    }
  }

  /** `isLate` marks words that answer something older than what was last said. They are only written down. */
  hear(words: string, isLate = false): void {
    const text = words.trim();
    if (!text || this.#live.call.state !== "active") return;
    this.#live.apply({ type: "remark", speaker: "user", text });
    if (isLate || !this.isAttentive) return;
    if (this.#question?.isAsked) this.#takeQuestion()?.resolve(text);
    else if (!this.#question) {
      this.#unanswered.push(text);
      if (!this.#isReplying) void this.#reply();
    }
  }

  failedToHear(error: unknown): void {
    this.#live.warn(`What was said was not transcribed. ${messageOf(error)}`);
    if (this.#question?.isAsked) this.#takeQuestion()?.reject(error);
    else if (this.isAttentive) this.#sayOrWarn(APOLOGY);
  }

  /** The other person cut in, so the replies that are still queued are dropped. */
  interrupt(): void {
    this.#interruptions++;
  }

  #takeQuestion(): Deferred<string> | undefined {
    const answer = this.#question?.answer;
    this.#question = undefined;
    return answer;
  }

  #say(text: string, onStart?: () => void, isStale?: () => boolean): Promise<boolean> {
    const said = this.#queue.then(() => {
      this.#live.over.throwIfAborted();
      if (isStale?.()) return false;
      onStart?.();
      this.#live.apply({ type: "remark", speaker: "bot", text });
      return this.#live.line.say(text);
    });
    this.#queue = said.catch(() => {});
    return said;
  }

  #sayOrWarn(text: string): void {
    const interruptions = this.#interruptions;
    // A reply that comes after a question would be taken for what the person is to answer.
    const isStale = (): boolean => interruptions !== this.#interruptions || this.#question?.isAsked === true;
    this.#say(text, undefined, isStale).catch((error: unknown) =>
      this.#live.warn(`A reply was not spoken. ${messageOf(error)}`),
    );
  }

  async #reply(): Promise<void> {
    this.#isReplying = true;
    while (this.#unanswered.length > 0 && !this.#live.over.aborted) {
      const heard = this.#unanswered.splice(0).join(" ");
      const parts = await askAgent(this.#context, this.#live, heard, this.#told).catch((error: unknown) => {
        this.#live.warn(`The agent did not answer. ${messageOf(error)}`);
        return [APOLOGY];
      });
      for (const part of parts) this.#sayOrWarn(part);
    }
    this.#isReplying = false;
  }

  async #hangUpWhenQuiet(): Promise<void> {
    for (let queue: unknown; queue !== this.#queue; ) {
      queue = this.#queue;
      await queue;
      await sleep(this.#context.settings.outbound.notifyHangupDelaySec * 1000, this.#live.over);
    }
    await this.#live.giveUp("completed");
  }
}
