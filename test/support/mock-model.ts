// A scripted model that speaks OpenAI's chat completions protocol on loopback.
import { json } from "node:stream/consumers";
import { serve } from "./server.ts";

export const textIn = ({ content }) =>
  Array.isArray(content) ? content.map((part) => part.text ?? "").join("") : (content ?? "");

/** `use NAME {json}` calls that tool and reports `tool said: RESULT`. Anything else gets `you said: TEXT`. */
export function usualScript({ messages }) {
  const last = messages.at(-1);
  if (last.role === "tool") return { text: `tool said: ${textIn(last)}` };
  const [, tool, args] = /use (\S+) (\{.*)/s.exec(textIn(last)) ?? [];
  return tool ? { tool, args } : { text: `you said: ${textIn(last)}` };
}

/**
 * Set `script` to a function of the request body that gives `{ text }`, `{ tool, args }` or `{ status, message }`,
 * or nothing for the usual behaviour. `config` makes this the default model of a gateway.
 */
export async function startModel({ record = true } = {}) {
  let callCount = 0;
  const server = await serve(async (request, response) => {
    const body = await json(request);
    if (record) model.requests.push(body);
    const { text, tool, args, status, message, headers, extra, finish } =
      (await model.script?.(body)) ?? usualScript(body);
    if (status) {
      response.writeHead(status, { "content-type": "application/json", ...headers });
      return response.end(JSON.stringify({ error: { message: message ?? `scripted ${status}` } }));
    }
    const call = { index: 0, id: `call_${++callCount}`, type: "function", function: { name: tool, arguments: args } };
    const deltas = [
      { role: "assistant", ...extra },
      ...(text?.match(/.{1,400}?(\s|$)|.{1,400}/gs) ?? []).map((content) => ({ content })),
      ...(tool ? [{ tool_calls: [call] }] : []),
    ];
    const chunks = [
      ...deltas.map((delta) => ({ choices: [{ index: 0, delta, finish_reason: null }] })),
      { choices: [{ index: 0, delta: {}, finish_reason: finish ?? (tool ? "tool_calls" : "stop") }] },
      { choices: [], usage: { prompt_tokens: 12, completion_tokens: 3, total_tokens: 15 } },
    ];
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(`${chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join("")}data: [DONE]\n\n`);
  });
  const models = [{ id: "small" }, { id: "large", input: ["text", "image"] }];
  const provider = { baseUrl: `${server.url}/v1`, apiKey: "mock-model-key", api: "openai-completions", models };
  const model = {
    ...server,
    requests: [],
    script: undefined,
    config: { models: { providers: { mock: provider } }, agents: { defaults: { model: { primary: "mock/small" } } } },
  };
  return model;
}
