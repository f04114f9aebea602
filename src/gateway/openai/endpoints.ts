import type { IncomingMessage, ServerResponse } from "node:http";
import { listAgents } from "../../agent/agents.ts";
import { SessionFull } from "../../agent/backlog.ts";
import { type ChatAnswer, chat } from "../../agent/webchat.ts";
import { detailsOf, type ErrorCode, isProblem } from "../../core/errors.ts";
import { noUsage } from "../../core/messages.ts";
import { type Fields, randomId } from "../../core/values.ts";
import type { Host } from "../../host/host.ts";
import { departureOf, HttpError, parseJson, readBody, requireMethod, sendJson } from "../http.ts";
import { gatewaySettings } from "../settings.ts";
import { type CompletionRequest, parseCompletion } from "./request.ts";

const BODY_LIMIT_BYTES = 20 * 1024 * 1024;
const SWITCH = "gateway.http.endpoints.chatCompletions.enabled";

const STATUSES: Partial<Record<ErrorCode, number>> = {
  BAD_INPUT: 400,
  UNAUTHORIZED: 401,
  REFUSED: 403,
  NOT_FOUND: 404,
  CANCELLED: 409,
};

function requireEnabled({ config }: Host): void {
  if (gatewaySettings(config.current).http.endpoints.chatCompletions.enabled) return;
  throw new HttpError(404, `This endpoint is off. Turn it on with: pulseclaw config set ${SWITCH} true`, "not_found");
}

export function models(host: Host, request: IncomingMessage, response: ServerResponse): void {
  requireEnabled(host);
  requireMethod(request, response, "GET");
  const ids = ["openclaw", "openclaw/default", ...listAgents(host.config.current).map(({ id }) => `openclaw/${id}`)];
  const data = ids.map((id) => ({ id, object: "model", created: 0, owned_by: "pulseclaw" }));
  const [, wanted] = /^\/v1\/models\/([^?]+)/.exec(request.url ?? "") ?? [];
  const found = wanted
    ? data.find(({ id }) => [id, encodeURIComponent(id)].includes(wanted))
    : { object: "list", data };
  if (!found) throw new HttpError(404, `There is no model "${wanted}".`);
  sendJson(response, 200, found);
}

export async function chatCompletions(host: Host, request: IncomingMessage, response: ServerResponse): Promise<void> {
  requireEnabled(host);
  requireMethod(request, response, "POST");
  const body = parseJson(await readBody(request, BODY_LIMIT_BYTES));
  try {
    const parsed = parseCompletion(host.config.current, body, request.headers);
    parsed.incoming.signal = departureOf(request.socket);
    const head = { id: `chatcmpl_${randomId()}`, created: Math.floor(Date.now() / 1000), model: parsed.model };
    await (parsed.stream ? stream : answerWhole)(host, parsed, head, response);
  } catch (error) {
    const { status, ...failure } = describeFailure(host, error);
    if (response.headersSent) return void response.end(`${event({ error: failure })}data: [DONE]\n\n`);
    // The gateway has retried already, and a client that sent the turn again would repeat its tool calls.
    response.setHeader("x-should-retry", "false");
    sendJson(response, status, { error: failure });
  }
}

function describeFailure(host: Host, error: unknown): { status: number; message: string; type: string } {
  if (error instanceof SessionFull) return { status: 429, message: error.message, type: "rate_limit_error" };
  const status = (isProblem(error) && STATUSES[error.code]) || 500;
  if (status === 500) host.scope.log.error(`A turn failed: ${detailsOf(error)}`);
  const message = isProblem(error) ? host.log.redact(error.message) : "The turn failed. The log has the cause.";
  return { status, message, type: status === 400 || status === 404 ? "invalid_request_error" : "api_error" };
}

async function answerWhole(
  host: Host,
  { incoming }: CompletionRequest,
  head: Fields,
  response: ServerResponse,
): Promise<void> {
  const answer = await chat(host, incoming);
  const message = { role: "assistant", content: answer.text + mediaLinesOf(answer) };
  const choices = [{ index: 0, message, finish_reason: finishReasonOf(answer) }];
  sendJson(response, 200, { ...head, object: "chat.completion", choices, usage: usageOf(answer) });
}

async function stream(host: Host, request: CompletionRequest, head: Fields, response: ServerResponse): Promise<void> {
  const chunk = (rest: Fields): string => event({ ...head, object: "chat.completion.chunk", ...rest });
  const delta = (fields: Fields, finish_reason: string | null = null): string =>
    chunk({ choices: [{ index: 0, delta: fields, finish_reason }] });
  // The head waits for the first text, so that a turn which fails before that still gets its own status.
  const write = (content: string): void => {
    if (!response.headersSent) {
      response.writeHead(200, { "content-type": "text/event-stream; charset=utf-8", "cache-control": "no-cache" });
      response.write(delta({ role: "assistant", content: "" }));
    }
    if (content) response.write(delta({ content }));
  };
  const answer = await chat(host, {
    ...request.incoming,
    onEvent: (happened) => void (happened.type === "text" && write(happened.text)),
  });
  write(mediaLinesOf(answer));
  const usage = request.includeUsage ? chunk({ choices: [], usage: usageOf(answer) }) : "";
  response.end(`${delta({}, finishReasonOf(answer))}${usage}data: [DONE]\n\n`);
}

const event = (data: Fields): string => `data: ${JSON.stringify(data)}\n\n`;

const finishReasonOf = ({ turn }: ChatAnswer): string => (turn?.isCutOff ? "length" : "stop");

/** This format has no attachments, so they are named in the text. */
const mediaLinesOf = ({ replies }: ChatAnswer): string =>
  replies.flatMap(({ mediaUrls = [] }) => mediaUrls.map((url) => `\nMEDIA:${url}`)).join("");

function usageOf({ turn }: ChatAnswer): Fields {
  const { input, cacheRead, cacheWrite, output } = turn?.usage ?? noUsage();
  const prompt = input + cacheRead + cacheWrite;
  return { prompt_tokens: prompt, completion_tokens: output, total_tokens: prompt + output };
}
