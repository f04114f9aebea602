import { listOf, Problem, valueAt } from "openclaw/plugin-sdk/plugin-kit";
import { itemsOf, parseJson } from "../language/json.ts";
import { asText } from "../language/references.ts";
import type { Context } from "../run/context.ts";
import { runArgv } from "../run/programs.ts";
import type { Args, Command, Flow } from "./command.ts";
import { jsonPrintedBy } from "./programs.ts";
import { askModel, MODEL_OPTIONS } from "./tools.ts";

const DEFAULT_LIMIT = 20;
const NO_REPLY = /no-?reply|do-not-reply|donotreply/i;
const BUCKETS = { needs_reply: "needsReply", needs_action: "needsAction", fyi: "fyi" } as const;

type Email = Record<"id" | "threadId" | "from" | "subject" | "date" | "snippet", string> & { labels: string[] };

interface Decision {
  id: string;
  category: keyof typeof BUCKETS;
  reply?: { subject?: string; body: string };
}

const TEXT = { type: "string" };
const DECISION = {
  type: "object",
  properties: {
    id: TEXT,
    category: { enum: Object.keys(BUCKETS) },
    rationale: TEXT,
    reply: { type: "object", properties: { subject: TEXT, body: TEXT }, required: ["body"] },
  },
  required: ["id", "category"],
};
const TRIAGE_TASK = {
  prompt:
    "Decide for each email whether it needs a reply, needs some other action, or is only for information. " +
    "Where a person is waiting for a reply, draft a short one in plain text.",
  schema: { type: "object", properties: { decisions: { type: "array", items: DECISION } }, required: ["decisions"] },
};

/** The first of these fields that the item has, as text. */
function textOf(item: unknown, ...names: string[]): string {
  return asText(names.map((name) => valueAt(item, [name])).find((value) => asText(value) !== "")).trim();
}

function emailOf(item: unknown): Email {
  return {
    id: textOf(item, "id", "messageId"),
    threadId: textOf(item, "threadId", "thread_id", "id", "messageId"),
    from: textOf(item, "from", "sender"),
    subject: textOf(item, "subject"),
    date: textOf(item, "date", "internalDate", "timestamp"),
    snippet: textOf(item, "snippet", "bodyPreview"),
    labels: listOf(valueAt(item, ["labels"])).map(String),
  };
}

function decideByRule({ id, subject, from, labels }: Email): Decision {
  if (/urgent|action required/i.test(subject)) return { id, category: "needs_action" };
  const isUnread = labels.some((label) => label.toUpperCase() === "UNREAD");
  return { id, category: isUnread && !NO_REPLY.test(from) ? "needs_reply" : "fyi" };
}

/** The address comes from the email and never from the model, which the email's text could have steered. */
function draftsFor({ id, category, reply }: Decision, email?: Email): unknown[] {
  const to = email && (/<([^<>]+)>/.exec(email.from)?.[1] ?? email.from.split(/\s/).find((word) => word.includes("@")));
  if (!to || !reply?.body || category !== "needs_reply" || NO_REPLY.test(email.from)) return [];
  return [{ emailId: id, to, subject: reply.subject ?? email.subject.replace(/^(?!re:)/i, "Re: "), body: reply.body }];
}

async function triage({ items }: Flow, args: Args, context: Context): Promise<unknown[]> {
  const emails = items.slice(0, args.number("limit") ?? DEFAULT_LIMIT).map(emailOf);
  const answer = args.flag("llm") && (await askModel({ ...TRIAGE_TASK, input: emails }, args, context));
  const decisions = answer ? (valueAt(answer.data, ["decisions"]) as Decision[]) : emails.map(decideByRule);
  const byId = new Map(emails.map((email) => [email.id, email]));
  const drafts = decisions.flatMap((decision) => draftsFor(decision, byId.get(decision.id)));
  if (args.text("emit") === "drafts") return drafts;

  const buckets = { needsReply: [] as string[], needsAction: [] as string[], fyi: [] as string[] };
  for (const { id, category } of decisions) buckets[BUCKETS[category]].push(id);
  const { needsReply, needsAction, fyi } = buckets;
  const summary = `${needsReply.length} need replies, ${needsAction.length} need action, ${fyi.length} FYI`;
  return [{ summary, buckets, emails, ...(answer ? { decisions, drafts, mode: "llm" } : { mode: "deterministic" }) }];
}

async function search(_: Flow, args: Args, context: Context): Promise<unknown[]> {
  const [query, most] = [args.text("query") ?? "newer_than:1d", args.number("max") ?? args.number("limit")];
  const printed = await runArgv(
    ["gog", "gmail", "search", query, "--json", "--max", String(most ?? DEFAULT_LIMIT)],
    "",
    context,
  );
  return itemsOf(jsonPrintedBy("gog", printed)).flatMap((page) => valueAt(page, ["threads"]) ?? page);
}

async function send({ items }: Flow, args: Args, context: Context): Promise<unknown[]> {
  const drafts = items.map((item) => ({
    to: textOf(item, "to"),
    subject: textOf(item, "subject"),
    body: textOf(item, "body"),
  }));
  if (drafts.some(({ to }) => !to)) throw new Problem("BAD_INPUT", 'A draft has no "to", so none was sent.');
  if (args.flag("dry-run")) return drafts.map((draft) => ({ ok: true, dryRun: true, ...draft }));
  const results: unknown[] = [];
  for (const draft of drafts) {
    const options = Object.entries(draft).flatMap(([name, value]) => (value ? [`--${name}`, value] : []));
    const raw = await runArgv(["gog", "gmail", "send", ...options, "--json"], "", context);
    results.push(parseJson(raw) ?? { ok: true, raw });
  }
  return results;
}

/** Lobster's commands for Gmail, through the `gog` program. */
export const MAIL_COMMANDS: Record<string, Command> = {
  "gog.gmail.search": { options: ["query", "max", "limit"], programs: () => [["gog", "gmail", "search"]], run: search },
  "gog.gmail.send": { flags: ["dry-run"], programs: () => [["gog", "gmail", "send"]], run: send },
  "email.triage": {
    flags: ["llm"],
    options: [...MODEL_OPTIONS, "limit", "emit"],
    choices: { emit: ["report", "drafts"] },
    run: triage,
  },
};
