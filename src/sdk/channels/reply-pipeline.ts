import type { Fields } from "../../core/values.ts";

export interface TypingCallbacks {
  onReplyStart(): Promise<void>;
  onIdle?(): void;
  onCleanup?(): void;
}

export interface TypingOptions {
  start(): Promise<unknown>;
  stop?(): Promise<unknown>;
  onStartError(error: unknown): void;
  onStopError?(error: unknown): void;
  keepaliveIntervalMs?: number;
  maxDurationMs?: number;
}

/** Shows that the assistant is typing, and goes on showing it until the reply is done or the platform refuses. */
export function createTypingCallbacks(options: TypingOptions): TypingCallbacks {
  const { keepaliveIntervalMs = 3000, maxDurationMs = 60_000 } = options;
  let state: "new" | "typing" | "ended" = "new";
  let timer: NodeJS.Timeout | undefined;

  function end(): void {
    clearTimeout(timer);
    if (state === "typing") options.stop?.().catch(options.onStopError ?? options.onStartError);
    state = "ended";
  }

  async function show(until: number): Promise<void> {
    if (Date.now() >= until) return end();
    try {
      await options.start();
      if (state === "typing" && keepaliveIntervalMs > 0) timer = setTimeout(show, keepaliveIntervalMs, until);
    } catch (error) {
      options.onStartError(error);
    }
  }

  async function onReplyStart(): Promise<void> {
    if (state !== "new") return;
    state = "typing";
    await show(Date.now() + (maxDurationMs || Number.POSITIVE_INFINITY));
  }

  return { onReplyStart, onIdle: end, onCleanup: end };
}

export interface ReplyPrefixOptions {
  /** The agent and model that answer, for channels that show them. */
  prefixContext: Fields;
  responsePrefix?: undefined;
  responsePrefixContextProvider(): Fields;
  onModelSelected(model?: Fields): void;
}

/** The gateway adds `responsePrefix` itself, before the sending hooks, so there is none for a dispatcher to add. */
export function createReplyPrefixOptions(_chat?: Fields): ReplyPrefixOptions {
  const prefixContext: Fields = {};
  return {
    prefixContext,
    responsePrefixContextProvider: () => prefixContext,
    onModelSelected: (model) => void Object.assign(prefixContext, model),
  };
}

export function createChannelReplyPipeline(
  params: Fields & {
    typing?: TypingOptions;
    typingCallbacks?: TypingCallbacks;
  },
): ReplyPrefixOptions & { typingCallbacks?: TypingCallbacks } {
  const typingCallbacks = params.typingCallbacks ?? (params.typing && createTypingCallbacks(params.typing));
  return { ...createReplyPrefixOptions(), typingCallbacks };
}
