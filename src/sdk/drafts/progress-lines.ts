import type { Fields } from "../../core/values.ts";
import type { ToolProgress } from "../channels/turn-progress.ts";
import { normalizeTrimmedStringList, readNonBlankString, truncateUtf16Safe } from "../values/strings.ts";
import {
  resolveChannelProgressDraftConfig,
  resolveChannelProgressDraftMaxLineChars,
  resolveChannelProgressDraftMaxLines,
} from "./settings.ts";

// The text of a draft that says what a turn is doing: a heading, and a line for each tool.

/** Their work shows in the chat by itself. */
const CHAT_TOOLS = new Set(["message", "messages", "reply", "send", "reaction", "react", "typing"]);

export interface ProgressLine {
  id?: string;
  kind: string;
  text: string;
  label: string;
  toolName: string;
  status?: string;
}

export type DraftLine = ProgressLine | string;
export type ProgressEvent = ToolProgress & { event: string };

export const isChannelProgressDraftWorkToolName = (name?: string | null): boolean =>
  Boolean(name?.trim()) && !CHAT_TOOLS.has(name?.trim().toLowerCase() ?? "");

export function buildChannelProgressDraftLine({
  event,
  name,
  title,
  status,
  itemId,
  toolCallId,
}: ProgressEvent): ProgressLine | undefined {
  const label = (name ?? title)?.trim();
  if (!label) return undefined;
  const text = status === "failed" ? `${label}: failed` : label;
  return { id: itemId ?? toolCallId, kind: event, text, label, toolName: label, status };
}

export const buildChannelProgressDraftLineForEntry = (
  _account: unknown,
  event: ProgressEvent,
): ProgressLine | undefined => buildChannelProgressDraftLine(event);

export const formatChannelProgressDraftLine = (event: ProgressEvent): string | undefined =>
  buildChannelProgressDraftLine(event)?.text;

export const formatChannelProgressDraftLineForEntry = (_account: unknown, event: ProgressEvent): string | undefined =>
  formatChannelProgressDraftLine(event);

export const normalizeChannelProgressDraftLineIdentity = (line: DraftLine = ""): string =>
  (typeof line === "string" ? line : line.text).replaceAll("`", "").replaceAll(/\s+/g, " ").trim();

/** Adds a line, or replaces the one for the same call. The same list comes back when nothing has changed. */
export function mergeChannelProgressDraftLine(
  lines: DraftLine[],
  line: DraftLine,
  { maxLines }: { maxLines: number },
): DraftLine[] {
  const id = typeof line === "string" ? undefined : line.id;
  const at = lines.findIndex((other) => id !== undefined && typeof other !== "string" && other.id === id);
  if (JSON.stringify(lines.at(at)) === JSON.stringify(line)) return lines;
  return at === -1 ? [...lines, line].slice(-maxLines) : lines.with(at, line);
}

export function headingOf(account?: Fields): string | undefined {
  const { label, labels } = resolveChannelProgressDraftConfig(account);
  if (label === false) return undefined;
  return (
    (label === "auto" ? undefined : readNonBlankString(label)) ?? normalizeTrimmedStringList(labels)[0] ?? "Working"
  );
}

export function formatChannelProgressDraftText(draft: {
  entry?: Fields;
  lines: DraftLine[];
  bullet?: string;
  formatLine?(line: string): string;
}): string {
  const { entry, bullet = "•", formatLine = String } = draft;
  const lines = draft.lines
    .slice(-resolveChannelProgressDraftMaxLines(entry))
    .map((line) =>
      truncateUtf16Safe(
        normalizeChannelProgressDraftLineIdentity(line),
        resolveChannelProgressDraftMaxLineChars(entry),
      ),
    )
    .map((line) => `${bullet} ${formatLine(line)}`);
  return [headingOf(entry), ...lines].filter(Boolean).join("\n");
}

/** Counts a turn's tool calls and its time, for the last line of a draft. */
export function createChannelProgressWorkCounter({ now = Date.now }: { now?(): number } = {}) {
  let [startedAt, toolCalls] = [now(), 0];
  return {
    noteItem({ phase }: ToolProgress): void {
      if (phase === "start") toolCalls++;
    },
    noteToolCall(name?: string): void {
      if (isChannelProgressDraftWorkToolName(name)) toolCalls++;
    },
    reset(): void {
      [startedAt, toolCalls] = [now(), 0];
    },
    get toolCalls(): number {
      return toolCalls;
    },
    get elapsedSeconds(): number {
      return Math.max(1, Math.round((now() - startedAt) / 1000));
    },
  };
}

const STEP_MARKS: Record<string, string> = { completed: "✅", in_progress: "▸" };

export const formatPlanChecklistLines = (
  steps: { step: string; status: string }[],
  { maxLines }: { maxLines: number },
): string[] => steps.slice(0, Math.max(0, maxLines)).map(({ step, status }) => `${STEP_MARKS[status] ?? "▢"} ${step}`);
