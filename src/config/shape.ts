import type { Fields } from "../core/values.ts";

/** These keys, each of them optional, among any others. */
type Section<Known> = Fields & Partial<Known>;

export type DmPolicy = "pairing" | "allowlist" | "open" | "disabled";

type Account = Section<{ enabled: boolean; name: string; allowFrom: (string | number)[] }>;
type Agent = Section<{
  name: string;
  workspace: string;
  model: string | Section<{ primary: string; fallbacks: string[] }>;
  mediaMaxMb: number;
}>;

/** The keys of `openclaw.json` that plugins commonly read. Pulseclaw's own code reads them through settings. */
export type ConfigShape = Section<{
  agents: Section<{ defaults: Agent; list: (Agent & { id: string; default?: boolean })[] }>;
  bindings: {
    agentId: string;
    match: Section<{ accountId: string; peer: { kind: string; id: string } }> & { channel: string };
  }[];
  channels: Record<string, (Account & { accounts?: Record<string, Account | undefined> }) | undefined> & {
    defaults?: Section<{ groupPolicy: "open" | "allowlist" | "disabled" }>;
  };
  commands: Section<{ text: boolean; useAccessGroups: boolean }>;
  gateway: Section<{ port: number; bind: string; trustedProxies: string[] }>;
  messages: Section<{
    ackReaction: string;
    responsePrefix: string;
    groupChat: Section<{ historyLimit: number; mentionPatterns: string[] }>;
  }>;
  models: Section<{ providers: Record<string, Section<{ baseUrl: string }> | undefined> }>;
  plugins: Section<{
    allow: string[];
    deny: string[];
    entries: Record<string, Section<{ enabled: boolean; config: Fields }> | undefined>;
  }>;
  session: Section<{ store: string; mainKey: string; dmScope: string; identityLinks: Record<string, string[]> }>;
  tools: Section<Record<"allow" | "alsoAllow" | "deny", string[]>>;
}>;
