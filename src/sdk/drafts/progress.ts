import { messageOf } from "../../core/errors.ts";
import type { Awaitable, Fields } from "../../core/values.ts";
import type { ToolProgress } from "../channels/turn-progress.ts";
import { logWarn } from "../host/logging.ts";
import {
  buildChannelProgressDraftLine,
  type DraftLine,
  formatChannelProgressDraftText,
  headingOf,
  isChannelProgressDraftWorkToolName,
  mergeChannelProgressDraftLine,
  type ProgressEvent,
} from "./progress-lines.ts";
import {
  resolveChannelProgressDraftMaxLines,
  resolveChannelStreamingPreviewToolProgress,
  resolveChannelStreamingSuppressDefaultToolProgressMessages,
} from "./settings.ts";

/** A turn that ends sooner than this needs no draft. */
const SHOW_AFTER_MS = 1500;

interface GateOptions {
  onStart(): Awaitable<unknown>;
  initialDelayMs?: number;
}

export interface ProgressGate {
  readonly hasStarted: boolean;
  /** Starts the wait. Resolves to whether the draft has been started. */
  noteWork(): Promise<boolean>;
  startNow(): Promise<void>;
  cancel(): void;
}

/** Holds a draft back until a turn has been at work for a while. */
export function createChannelProgressDraftGate({ onStart, initialDelayMs = SHOW_AFTER_MS }: GateOptions): ProgressGate {
  let started: Promise<unknown> | undefined;
  let timer: NodeJS.Timeout | undefined;
  let isCancelled = false;

  async function startNow(): Promise<void> {
    clearTimeout(timer);
    if (!isCancelled) started ??= Promise.resolve().then(onStart);
    await started;
  }
  const report = (error: unknown): void => logWarn(`A draft was not started: ${messageOf(error)}`);
  return {
    startNow,
    get hasStarted() {
      return started !== undefined && !isCancelled;
    },
    async noteWork() {
      if (!isCancelled) timer ??= setTimeout(() => startNow().catch(report), initialDelayMs);
      return started !== undefined && !isCancelled;
    },
    cancel() {
      isCancelled = true;
      clearTimeout(timer);
    },
  };
}

interface Snapshot {
  label?: string;
  lines: DraftLine[];
}

interface CompositorOptions {
  /** The account's settings. */
  entry?: Fields;
  /** With `progress` the draft shows only the work. In other modes it does so until the answer's text comes. */
  mode: string;
  active: boolean;
  /** Set by a channel that passes on both tool events and item events, which tell of the same calls. */
  preparedItems?: boolean;
  formatLine?(line: string): string;
  buildProgressEventLine?(event: ProgressEvent): DraftLine | undefined;
  update?(text: string, details: { flush?: boolean; lines: DraftLine[]; snapshot: Snapshot }): Awaitable<unknown>;
}

/** Keeps a draft up to date with the tools of a turn. Each push resolves to whether the draft now shows it. */
export function createChannelProgressDraftCompositor(options: CompositorOptions) {
  const { entry, mode, active, buildProgressEventLine = buildChannelProgressDraftLine } = options;
  const listsTools = active && resolveChannelStreamingPreviewToolProgress(entry, mode !== "progress", mode);
  const openGate = (): ProgressGate => createChannelProgressDraftGate({ onStart: () => publish(true) });
  let gate = openGate();
  let lines: DraftLine[] = [];
  let shown = "";
  let state: "open" | "suppressed" | "answered" = "open";

  const getSnapshot = (): Snapshot => ({ label: headingOf(entry), lines: [...lines] });
  const getText = (): string => formatChannelProgressDraftText({ ...options, lines });

  async function publish(flush?: boolean): Promise<boolean> {
    const [text, snapshot] = [getText(), getSnapshot()];
    if (!options.update || state !== "open" || !text || JSON.stringify(snapshot) === shown) return false;
    if ((await options.update(text, { flush, lines: snapshot.lines, snapshot })) === false) return false;
    shown = JSON.stringify(snapshot);
    return true;
  }

  async function noteActivity({ startImmediately = false } = {}): Promise<boolean> {
    if (!active || mode !== "progress" || state !== "open") return false;
    if (startImmediately) await gate.startNow();
    return (await gate.noteWork()) && ((await publish()) || shown !== "");
  }

  async function pushToolProgress(
    line?: DraftLine,
    how: { toolName?: string; startImmediately?: boolean } = {},
  ): Promise<boolean> {
    const isWork = how.toolName === undefined || isChannelProgressDraftWorkToolName(how.toolName);
    if (!line || !isWork || state !== "open") return false;
    if (listsTools)
      lines = mergeChannelProgressDraftLine(lines, line, { maxLines: resolveChannelProgressDraftMaxLines(entry) });
    return mode === "progress" ? noteActivity(how) : listsTools && publish();
  }

  const push = (event: string, tool: ToolProgress): Promise<boolean> =>
    pushToolProgress(buildProgressEventLine({ ...tool, event }), { toolName: tool.name });

  function resetActivity({ suppressed = false } = {}): void {
    [lines, shown] = [[], ""];
    if (state !== "answered") state = suppressed ? "suppressed" : "open";
  }

  function markAnswered(): void {
    state = "answered";
    gate.cancel();
  }

  return {
    getSnapshot,
    getText,
    noteActivity,
    pushToolProgress,
    resetActivity,
    previewToolProgressEnabled: listsTools,
    suppressDefaultToolProgressMessages:
      active && resolveChannelStreamingSuppressDefaultToolProgressMessages(entry, { mode, draftStreamActive: true }),
    get hasStarted(): boolean {
      return gate.hasStarted;
    },
    get isVisible(): boolean {
      return shown !== "" && state !== "answered";
    },
    pushToolEvent: async (tool: ToolProgress): Promise<boolean> => !options.preparedItems && push("tool", tool),
    pushItemEvent: (item: ToolProgress): Promise<boolean> => push("item", item),
    markFinalReplyStarted: markAnswered,
    markFinalReplyDelivered: markAnswered,
    beginAssistantMessage(): void {
      if (state === "suppressed") resetActivity();
    },
    beginNewTurn({ force = false } = {}): boolean {
      if (!force && state !== "answered") return false;
      gate.cancel();
      [gate, state] = [openGate(), "open"];
      resetActivity();
      return true;
    },
    reset: (): void => resetActivity(),
    suppress: (): void => resetActivity({ suppressed: true }),
    start: (): Promise<void> => gate.startNow(),
    cancel: (): void => gate.cancel(),
  };
}
