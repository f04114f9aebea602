import * as v from "valibot";
import { HOOK_RULES } from "../../../core/hook-rules.ts";
import { parseInput } from "../../../core/input.ts";
import type { Kind } from "../../../core/registry.ts";
import type { Scope } from "../../../core/scope.ts";

const text = v.string();
const texts = v.array(text);
const action = v.function();
const tool = v.object({ name: text, groups: v.optional(texts), run: action });
const offer = v.object({ id: text, aliases: v.optional(texts), isConfigured: action });

/** The fields that the gateway reads while it serves others. A fault in any other fails only the plugin's own calls. */
const SHAPES: Partial<Record<Kind, v.GenericSchema>> = {
  tool: v.object({ names: texts, prefix: v.optional(text), tools: v.union([action, v.array(tool)]) }),
  hook: v.object({ name: v.picklist(Object.keys(HOOK_RULES)), handle: action }),
  route: v.object({ path: text, handle: action }),
  method: v.object({ name: text, handle: action }),
  command: v.object({ name: text, aliases: v.optional(texts), run: action }),
  cli: v.object({ names: texts, run: action }),
  channel: v.object({ id: text, aliases: texts, accounts: action }),
  modelProvider: v.object({ id: text, aliases: texts, envVars: texts }),
  speech: offer,
  imageUnderstanding: offer,
  audioUnderstanding: offer,
  videoUnderstanding: offer,
  imageGeneration: offer,
  webSearch: offer,
  embeddings: offer,
};

/** The dialects make sound items, but in a plugin's own process they are at its mercy. */
export function checkShape({ id }: Scope, kind: Kind, item: unknown): void {
  parseInput(SHAPES[kind] ?? v.object({}), item, `The ${kind} of plugin "${id}"`, "PLUGIN_INVALID");
}
