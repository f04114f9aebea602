import type { history } from "../../src/agent/methods.ts";
import type { Approval } from "../../src/approvals/store.ts";
import type { Ownership } from "../../src/capabilities/owners.ts";
import type { CHANNEL_METHODS } from "../../src/channels/methods.ts";
import type { TurnEvent } from "../../src/core/activity.ts";
import type { JsonSchema } from "../../src/core/json-schema.ts";
import type { LogEntry } from "../../src/core/log.ts";
import type { Reply } from "../../src/core/messages.ts";
import type { METHODS as DASHBOARD_METHODS } from "../../src/dashboard/methods.ts";
import type { AuthChoice } from "../../src/models/manifest.ts";
import type { SignedIn } from "../../src/models/sign-in.ts";
import type { ModelRow, ModelStatus } from "../../src/models/status.ts";
import type { METHODS as PLUGIN_METHODS } from "../../src/plugins/live/methods.ts";
import type { PluginRecord } from "../../src/plugins/record.ts";
import type { PluginReport } from "../../src/plugins/report.ts";
import type { ToolResult } from "../../src/tools/tool.ts";

// The gateway's own types, so that a change to one of its answers is a type error here.

type AnswersOf<Table> = {
  [Name in keyof Table]: Table[Name] extends (...args: never[]) => infer Answer ? Awaited<Answer> : never;
};

export interface ListedTool {
  name: string;
  description: string;
  parameters: JsonSchema;
  pluginId: string;
}

export interface Answers
  extends AnswersOf<typeof DASHBOARD_METHODS & typeof CHANNEL_METHODS & typeof PLUGIN_METHODS>,
    Record<"approvals.resolve" | "chat.send" | "models.set", unknown> {
  connect: { server: { pulseclaw: string }; policy: { maxPayload: number; tickIntervalMs: number } };
  "approvals.list": { approvals: Approval[] };
  "capabilities.status": { capabilities: Ownership[] };
  "chat.abort": { aborted: boolean };
  "chat.history": Awaited<ReturnType<typeof history>>;
  "models.auth.set": SignedIn;
  "models.list": { models: ModelRow[] };
  "models.providers": { choices: (AuthChoice & { keySource?: string })[] };
  "models.status": ModelStatus;
  "plugins.inspect": PluginReport;
  "plugins.list": { plugins: PluginRecord[]; warnings: string[] };
  "tools.catalog": { tools: ListedTool[] };
  "tools.invoke": { output: ToolResult };
}

interface OfRun {
  runId: string;
  sessionKey: string;
}

export interface Events
  extends Record<
    | `approval.${"requested" | "resolved"}`
    | `channels.${"status" | "undelivered"}`
    | `pairing.${"requested" | "approved"}`
    | `${"config" | "plugins"}.changed`,
    unknown
  > {
  agent: OfRun & TurnEvent;
  "approval.finished": { sessionKey: string; text?: string };
  chat: OfRun &
    (
      | { state: "delta"; deltaText: string }
      | { state: "final"; replies: Reply[] }
      | { state: "aborted" | "error"; errorMessage: string }
    );
  log: LogEntry;
  "plugins.progress": { step: string };
  "session.ended": { sessionKey: string };
  "session.message": Reply & { sessionKey: string };
  "trace.step": OfRun & { kind: string };
}
