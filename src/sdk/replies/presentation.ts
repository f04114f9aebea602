import { type Awaitable, type Fields, isRecord } from "../../core/values.ts";
import { asNonArrayRecord } from "../values/records.ts";
import { normalizeOptionalString, normalizeStringEntries } from "../values/strings.ts";

// A message with buttons, menus, tables or charts, which a channel draws or else writes out as text.

interface Control extends Fields {
  label: string;
  value?: string;
  url?: string;
}

interface TableBlock {
  type: "table";
  caption?: string;
  headers: string[];
  rows: unknown[][];
}

interface ChartBlock {
  type: "chart";
  title?: string;
  categories?: string[];
  segments?: { label: string; value: number }[];
  series?: { name: string; values: number[] }[];
}

type Block =
  | { type: "text" | "context"; text: string }
  | { type: "divider" }
  | { type: "buttons"; buttons: Control[] }
  | { type: "select"; placeholder?: string; options: Control[] }
  | TableBlock
  | ChartBlock;

export interface MessagePresentation {
  title?: string;
  tone?: string;
  blocks: Block[];
}

const recordsIn = (list: unknown): Fields[] => (Array.isArray(list) ? list.filter(isRecord) : []);

/** Leaves out a control that has no label, or nothing to do. */
function controlsIn(list: unknown): Control[] {
  return recordsIn(list).flatMap((control) => {
    const label = normalizeOptionalString(control.label ?? control.text);
    const value = normalizeOptionalString(control.value ?? control.callbackData ?? control.callback_data);
    const url = normalizeOptionalString(control.url);
    return label && (value || url || isRecord(control.action) || control.webApp)
      ? { ...control, label, value, url }
      : [];
  });
}

function blockOf(given: Fields): Block | undefined {
  const { type } = given;
  const [text, buttons, options] = [
    normalizeOptionalString(given.text),
    controlsIn(given.buttons),
    controlsIn(given.options),
  ];
  if (type === "text" || type === "context") return text ? { type, text } : undefined;
  if (type === "buttons") return buttons.length > 0 ? { type, buttons } : undefined;
  if (type === "select") return options.length > 0 ? { ...given, type, options } : undefined;
  const isTable =
    type === "table" && Array.isArray(given.headers) && Array.isArray(given.rows) && given.rows.every(Array.isArray);
  const isChart = type === "chart" && recordsIn(given.segments ?? given.series).length > 0;
  return type === "divider" || isTable || isChart ? (given as Block) : undefined;
}

/** Whatever in a value can be shown, or nothing if none of it can. */
export function normalizeMessagePresentation(value: unknown): MessagePresentation | undefined {
  const given = asNonArrayRecord(value);
  const [title, blocks] = [
    normalizeOptionalString(given.title),
    recordsIn(given.blocks).flatMap((block) => blockOf(block) ?? []),
  ];
  return title || blocks.length > 0 ? { title, tone: normalizeOptionalString(given.tone), blocks } : undefined;
}

const listed = (heading: string | undefined, items: string[]): string =>
  normalizeStringEntries([heading ?? "", ...items.map((item) => `- ${item}`)]).join("\n");

const labelled = (labels: string[], values: unknown[]): string =>
  values.map((value, index) => `${labels[index]}: ${value}`).join("; ");

export const renderMessagePresentationTableFallbackText = ({ caption, headers, rows }: TableBlock): string =>
  listed(
    caption,
    rows.map((row) => labelled(headers, row)),
  );

export const renderMessagePresentationChartFallbackText = ({
  title,
  categories = [],
  segments = [],
  series = [],
}: ChartBlock): string =>
  listed(title, [
    ...segments.map(({ label, value }) => `${label}: ${value}`),
    ...series.map(({ name, values }) => `${name}: ${labelled(categories, values)}`),
  ]);

function controlText({ label, url, action }: Control): string {
  const { command, url: target = url } = asNonArrayRecord(action);
  return command || target ? `${label}: ${command ?? target}` : label;
}

function blockText(block: Block): string {
  if (block.type === "table") return renderMessagePresentationTableFallbackText(block);
  if (block.type === "chart") return renderMessagePresentationChartFallbackText(block);
  if (block.type === "buttons") return listed("", block.buttons.map(controlText));
  if (block.type === "select") return listed(block.placeholder, block.options.map(controlText));
  return block.type === "divider" ? "" : block.text;
}

export function renderMessagePresentationFallbackText(message: {
  text?: string | null;
  presentation?: MessagePresentation;
  emptyFallback?: string;
}): string {
  const { title = "", blocks = [] } = message.presentation ?? {};
  return (
    normalizeStringEntries([message.text ?? "", title, ...blocks.map(blockText)]).join("\n\n") ||
    (message.emptyFallback ?? "")
  );
}

export function resolveLegacyInteractiveTextFallback({
  text,
  interactive,
}: {
  text?: string;
  interactive?: MessagePresentation;
}): string | undefined {
  const blocks = interactive?.blocks.filter(({ type }) => type === "text") ?? [];
  return text?.trim() ? text : renderMessagePresentationFallbackText({ presentation: { blocks } }) || text;
}

type Payload = Fields & { text?: string };

/** The payload with its presentation drawn by the channel, or written out as text. */
export async function renderPresentationForDelivery(
  channel: { renderPresentation?(payload: Payload, presentation: MessagePresentation): Awaitable<Payload | null> },
  payload: Payload,
): Promise<Payload> {
  const presentation = normalizeMessagePresentation(payload.presentation);
  if (!presentation) return payload;
  const text = payload.presentationTextMode === "fallback" ? undefined : payload.text;
  const drawn = await channel.renderPresentation?.({ ...payload, text, presentation }, presentation);
  return {
    ...(drawn ?? { ...payload, text: renderMessagePresentationFallbackText({ text, presentation }) }),
    presentation: undefined,
  };
}

/** What pressing a button or picking an option does, whichever way the control says it. */
export function resolveMessagePresentationButtonAction({ action, url, value }: Control): Fields | undefined {
  if (isRecord(action)) return action;
  if (url) return { type: "url", url };
  return value ? { type: "callback", value } : undefined;
}

/** The data that a press sends back. */
export function resolveMessagePresentationControlValue({ action, value }: Control): string | undefined {
  return isRecord(action) ? normalizeOptionalString(action.command ?? action.value) : value;
}

export const reduceInteractiveReply = <State>(
  interactive: MessagePresentation | undefined,
  first: State,
  step: (state: State, block: Block, index: number) => State,
): State => (interactive?.blocks ?? []).reduce(step, first);
