import { messageOf, Problem } from "../../core/errors.ts";
import { type Fields, isRecord, lazy, valueAt } from "../../core/values.ts";
import { VERSION } from "../../host/versions.ts";
import { type Answer, type ModelRequest, refOf } from "../model.ts";
import { Draft, outOfProtocol } from "./draft.ts";
import { cutShort, postForEvents, reasonIn } from "./http.ts";
import { AttemptFailed, type Protocol } from "./protocol.ts";
import { replayFor } from "./replay.ts";

const PROTOCOLS = new Map<string, () => Promise<Protocol>>([
  ["openai-completions", lazy(async () => (await import("./openai-completions.ts")).openAiCompletions)],
  ["anthropic-messages", lazy(async () => (await import("./anthropic-messages.ts")).anthropicMessages)],
  ["openai-responses", lazy(async () => (await import("./openai-responses.ts")).openAiResponses)],
  ["openai-codex-responses", lazy(async () => (await import("./openai-responses.ts")).codexResponses)],
  ["google-generative-ai", lazy(async () => (await import("./google-generative-ai.ts")).googleGenerativeAi)],
  ["ollama", lazy(async () => (await import("./ollama.ts")).ollama)],
]);

/** JSON escapes half of a surrogate pair, as left by cutting text short, and servers refuse the whole request for it. */
function toWellFormedJson(body: Fields): string {
  const json = JSON.stringify(body);
  if (!json.includes("\\ud")) return json;
  return json.replaceAll(/\\(?:\\|ud[89a-f]\w\w)/g, (found) => (found.length > 2 ? "\uFFFD" : found));
}

/** Servers that fail after sending status 200 say so in an event. */
function throwIfError(event: object): void {
  const error = valueAt(event, ["error"]) ?? valueAt(event, ["response", "error"]);
  if (!error && valueAt(event, ["type"]) !== "error") return;
  const details = JSON.stringify(error ?? event);
  const transient = /overloaded|rate.?limit|server_error|"(api|timeout)_error"|"code":"?(429|5\d\d)\b/i.test(details);
  throw new AttemptFailed(reasonIn(error ? { error } : event) ?? details, { kind: "refused", transient });
}

function protocolOf({ model }: ModelRequest): Promise<Protocol> {
  const setting = `models.providers.${model.provider}`;
  const load = PROTOCOLS.get(model.api);
  if (!load) {
    throw new Problem(
      "UNSUPPORTED",
      `${refOf(model)} uses the protocol "${model.api}", which Pulseclaw does not speak`,
      {
        fix: `Set ${setting}.api to one of: ${[...PROTOCOLS.keys()].join(", ")}.`,
      },
    );
  }
  if (!/^https?:\/\/./i.test(model.baseUrl)) {
    throw new Problem("NOT_CONFIGURED", `${refOf(model)} has no address`, { fix: `Set ${setting}.baseUrl.` });
  }
  return load();
}

/** Makes one request in the model's protocol. What the server or the network does wrong is in the answer. */
export async function sendRequest(request: ModelRequest): Promise<Answer> {
  const { model, params, idleTimeoutMs, signal } = request;
  const protocol = await protocolOf(request);
  const built = protocol.request({ ...request, messages: replayFor(model, request.messages) });
  const payload = { ...built.body, ...params.extra_body };
  const replaced = await request.onPayload?.(payload);
  const body = toWellFormedJson(isRecord(replaced) ? replaced : payload);
  const url = new URL(model.baseUrl);
  const [path, query] = built.path.split("?");
  url.pathname = url.pathname.replace(/(?<!\/)\/+$/, "") + path;
  if (query) url.search += `${url.search && "&"}${query}`;
  const headers: Record<string, string> = { "content-type": "application/json", "user-agent": `pulseclaw/${VERSION}` };
  for (const [name, value] of Object.entries({ ...built.headers, ...model.headers })) {
    if (value) headers[name.toLowerCase()] = value;
  }

  const draft = new Draft(request);
  const read = (event: object): void => {
    throwIfError(event);
    try {
      protocol.read(event as never, draft);
    } catch (error) {
      throw error instanceof TypeError ? outOfProtocol(error) : error;
    }
  };
  try {
    await postForEvents({ url, headers, body, idleTimeoutMs, signal }, read, () => draft.complete());
    if (!draft.isComplete) throw cutShort();
    return draft.finish();
  } catch (error) {
    const failure = error instanceof AttemptFailed ? error.failure : undefined;
    return {
      ...draft.message,
      stopReason: signal?.aborted ? "aborted" : "error",
      errorMessage: messageOf(error),
      failure,
    };
  }
}
