import type { Command } from "commander";

type Group = [description: string, load: () => Promise<{ define(command: Command): void }>];

/** The top-level commands. Only the one that is run is imported. */
export const GROUPS: Record<string, Group> = {
  onboard: ["Set up a model, by answering questions or with options", () => import("./commands/onboard.ts")],
  import: ["Copy the setup of an OpenClaw", () => import("./commands/import.ts")],
  start: ["Run the gateway", () => import("./commands/start.ts")],
  dashboard: ["Print a link that signs in to the web dashboard", () => import("./commands/dashboard.ts")],
  chat: ["Talk with the assistant in the terminal", () => import("./commands/chat.ts")],
  agent: ["Send the assistant one message", () => import("./commands/agent.ts")],
  channels: ["Set up chat apps and see how they are doing", () => import("./commands/channels.ts")],
  pairing: ["Admit people who write to the assistant", () => import("./commands/pairing.ts")],
  message: ["Send a message, and deal with undelivered ones", () => import("./commands/message.ts")],
  sessions: ["List, read and delete conversations", () => import("./commands/sessions.ts")],
  gateway: ["Run, question and control the gateway", () => import("./commands/gateway.ts")],
  config: ["Read, change and check the config", () => import("./commands/config.ts")],
  doctor: ["Find what is not working, and how to fix it", () => import("./commands/doctor.ts")],
  logs: ["Show the gateway's log", () => import("./commands/logs.ts")],
  models: ["List and choose models", () => import("./commands/models.ts")],
  plugins: ["List, install and manage plugins", () => import("./commands/plugins.ts")],
  skills: ["List the agent's skills", () => import("./commands/skills.ts")],
  approvals: ["List and answer what waits for a person", () => import("./commands/approvals.ts")],
  mcp: ["List MCP servers, or serve the plugins' tools", () => import("./commands/mcp.ts")],
  storage: ["Move the store between SQLite and PostgreSQL, and prune it", () => import("./commands/storage.ts")],
  backup: ["Save everything to one archive, and restore it", () => import("./commands/backup.ts")],
  // Any other name is looked for among the plugins' own commands.
};
