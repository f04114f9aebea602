import { asText } from "../language/references.ts";
import type { Command } from "./command.ts";

export const PREVIEW_LENGTH = 2000;

const DECISION_SCHEMA = {
  type: "object",
  properties: { decision: { type: "string", enum: ["approve", "reject", "redraft"] }, feedback: { type: "string" } },
  required: ["decision"],
};

function previewOf(items: unknown[]): string {
  return items.every((item) => typeof item === "string") ? items.join("\n") : JSON.stringify(items, null, 2);
}

/** `--emit` asks Lobster to halt and not to prompt. Here every gate halts. */
export const GATE_COMMANDS: Record<string, Command> = {
  approve: {
    flags: ["emit", "preview-from-stdin"],
    options: ["prompt", "limit", "preview-limit"],
    halt(items, args) {
      const shown = items.slice(0, args.number("limit") ?? args.number("preview-limit") ?? 5);
      const preview = (args.flag("preview-from-stdin") && previewOf(shown)) || undefined;
      return { type: "approval_request", prompt: args.text("prompt") ?? "Approve?", items, preview };
    },
  },
  ask: {
    flags: ["emit", "subject-from-stdin"],
    options: ["prompt", "schema"],
    halt(items, args) {
      const hasSubject = args.flag("subject-from-stdin") && items.length > 0;
      return {
        type: "input_request",
        prompt: args.text("prompt") ?? "Input required",
        responseSchema: args.object("schema") ?? DECISION_SCHEMA,
        subject: hasSubject ? { text: items.map(asText).join("\n").slice(0, PREVIEW_LENGTH) } : undefined,
      };
    },
  },
};
