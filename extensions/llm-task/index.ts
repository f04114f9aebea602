import { definePluginEntry } from "openclaw/plugin-sdk/plugin-entry";
import type { Task, TaskSettings } from "./task.ts";

const PARAMETERS = {
  type: "object",
  properties: {
    prompt: { type: "string", minLength: 1, description: "What to do." },
    input: { description: "The data to do it with: any JSON value." },
    schema: { type: "object", description: "A JSON Schema that the answer must fit." },
    provider: { type: "string", minLength: 1 },
    model: { type: "string", minLength: 1, description: "A model's id or alias, or provider/model." },
    thinking: { type: "string", description: "A reasoning level, such as low or high." },
    temperature: { type: "number", minimum: 0 },
    maxTokens: { type: "integer", minimum: 1 },
    timeoutMs: { type: "integer", minimum: 1, maximum: 3_600_000 },
  },
  required: ["prompt"],
  additionalProperties: false,
};

export default definePluginEntry({
  id: "llm-task",
  register(api) {
    api.registerTool(
      ({ agentId }) => ({
        name: "llm-task",
        description: "Asks a model for one JSON value, without tools or history, and checks it against a schema.",
        parameters: PARAMETERS,
        // A task has a deadline of its own.
        timeoutMs: Number.POSITIVE_INFINITY,
        execute: async (_id: string, task: object, signal: AbortSignal) =>
          (await import("./task.ts")).runTask(task as Task, api.pluginConfig as TaskSettings, agentId, signal),
      }),
      { names: ["llm-task"], optional: true },
    );
  },
});
