import path from "node:path";
import { decompress } from "fzstd";
import { dmScope, mainKey } from "../../../channels/settings.ts";
import { parseDocument, readText } from "../../../config/document.ts";
import { messageOf } from "../../../core/errors.ts";
import { visibleEntries } from "../../../core/files.ts";
import { type Fields, isRecord, randomId, valueAt } from "../../../core/values.ts";
import { THINKING_LEVELS } from "../../../models/thinking.ts";
import { type Session, type Sessions, transcriptsDirOf } from "../../../store/sessions.ts";
import { type AgentFolder, agentFoldersOf } from "./agent-folders.ts";
import type { Plan } from "./plan.ts";
import { readJson } from "./source.ts";
import { readTranscript, type Transcript } from "./transcript.ts";

export interface ConversationMove extends Transcript {
  session: Session;
}

interface Stored {
  key: string;
  entry: Fields;
  lines(): string[];
}

const UNATTENDED = /^agent:[^:]+:(?:cron|subagent|hook|acp):/;

/** The open conversations of every agent. A key that is in both kinds of store is taken from the newer. */
export function planConversations(plan: Plan): void {
  const [keys, ids] = [new Set<string>(), new Set<string>()];
  for (const folder of agentFoldersOf(plan)) {
    const all = [...inDatabase(plan, folder), ...inFiles(plan, folder)];
    for (const stored of all) {
      const session = sessionOf(stored, folder.agentId);
      if (keys.has(session.key) || UNATTENDED.test(session.key)) continue;
      keys.add(session.key);
      if (ids.has(session.id)) session.id = randomId();
      ids.add(session.id);
      planConversation(plan, session, stored);
    }
    if (all.length > 0 || visibleEntries(transcriptsDirOf(plan.source.dir, folder.agentId)).length > 0)
      plan.leave(
        "chat",
        `other conversations of agent "${folder.agentId}"`,
        "They have ended, or a job or subagent held them.",
      );
  }
  noteSharedSession(plan);
}

function noteSharedSession(plan: Plan): void {
  const { config } = plan.source;
  const shared = plan.conversations.find(
    ({ session }) => session.key === `agent:${session.agentId}:${mainKey(config)}`,
  );
  if (shared && config.channels && dmScope(config) !== "main") {
    plan.notes.push(
      `Direct chats start afresh, each with a session of its own, and "pulseclaw chat" goes on with ${shared.session.key}. ` +
        "If nobody else writes to the assistant, keep them in it: pulseclaw config set session.dmScope main",
    );
  }
}

function planConversation(plan: Plan, session: Session, { entry, lines }: Stored): void {
  if (entry.sendPolicy === "deny") plan.leave("chat", `"/send off" in ${session.key}`, "Use session.sendPolicy.");
  const transcript = readTranscript(lines());
  const { messages, summary, lost } = transcript;
  if (lost > 0) plan.leave("chat", `lines of ${session.key} (${lost})`, "They are damaged, or of an unknown kind.");
  if (messages.length === 0 && !summary) {
    plan.leave("chat", session.key, "Its transcript is empty, missing or archived.");
    return;
  }
  plan.conversations.push({ ...transcript, session });
  plan.carry("chat", `${session.key} (${messages.length})`);
}

function inDatabase({ source }: Plan, { database }: AgentFolder): Stored[] {
  const tables = source.tablesOf(database);
  return tables.rows("session_nodes").map((row) => ({
    key: String(row.session_key),
    entry: parseDocument(String(row.entry_json), database) as Fields,
    lines: () =>
      tables
        .rows("transcript_events", { session_id: String(row.current_session_id) })
        .sort((a, b) => Number(a.seq) - Number(b.seq))
        .map((event) => String(event.event_json ?? Buffer.from(decompress(event.event_zstd as Uint8Array)))),
  }));
}

function inFiles(plan: Plan, { agentId }: AgentFolder): Stored[] {
  const { source, relocation } = plan;
  const template = source.config.session?.store ?? "agents/{agentId}/sessions/sessions.json";
  const index = relocation.locate(template.replaceAll("{agentId}", agentId));
  if (!index.endsWith(".json")) return [];
  return Object.entries(readIndex(plan, index) ?? {}).flatMap(([key, entry]) => {
    if (!isRecord(entry)) return [];
    const name = path.basename(String(entry.sessionFile ?? `${entry.sessionId}.jsonl`));
    return { key, entry, lines: () => readText(path.join(path.dirname(index), name))?.split("\n") ?? [] };
  });
}

/** A crash may leave the index cut short, which is no reason to refuse the rest of the folder. */
function readIndex(plan: Plan, file: string): unknown {
  try {
    return readJson(file);
  } catch (error) {
    plan.leave("chat", `all that ${path.relative(plan.source.dir, file)} lists`, messageOf(error));
    return {};
  }
}

function sessionOf({ key, entry }: Stored, folderOwner: string): Session {
  const { sessionId, providerOverride, modelOverride, modelOverrideSource, thinkingLevel } = entry;
  const [, agentId = folderOwner, rest = key] = /^agent:([^:]+):(.*)$/.exec(key) ?? [];
  const isChosen = providerOverride && modelOverride && modelOverrideSource !== "auto";
  const updatedAt = Number(entry.updatedAt) || Date.now();
  return {
    // Memory plugins file what they know under the id.
    id: typeof sessionId === "string" && /^[\w-]+$/.test(sessionId) ? sessionId : randomId(),
    key: `agent:${agentId}:${respelled(rest, entry)}`,
    agentId,
    settings: {
      model: isChosen ? `${providerOverride}/${modelOverride}` : undefined,
      thinking: THINKING_LEVELS.find((level) => level === thinkingLevel),
    },
    createdAt: Number(entry.createdAt) || updatedAt,
    updatedAt,
  };
}

/** OpenClaw puts a key in small letters, and Pulseclaw keeps the case of ids, which the session's route still shows. */
function respelled(key: string, entry: Fields): string {
  const origin = valueAt(entry, ["delivery", "origin"]) ?? entry.origin;
  const ids = ["from", "to", "threadId"].flatMap((field) => String(valueAt(origin, [field]) ?? "").split(":"));
  return key
    .replace(/^(telegram:group:[^:]+):topic:/, "$1:thread:")
    .replaceAll(/(?<=:)[^:]+/g, (part) => ids.find((id) => id.toLowerCase() === part) ?? part);
}

export async function writeConversation(sessions: Sessions, move: ConversationMove): Promise<void> {
  const { session, messages, summary } = move;
  await sessions.restore(session, messages);
  if (!summary) return;
  const { covers, ...rest } = summary;
  const through = (await sessions.transcript(session.id))[covers - 1]?.id ?? 0;
  await sessions.configure(session, { summary: { ...rest, through } });
}
