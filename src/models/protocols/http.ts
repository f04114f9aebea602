import http, { type Agent, type IncomingHttpHeaders, type IncomingMessage } from "node:http";
import { createParser } from "eventsource-parser";
import { getProxyForUrl } from "proxy-from-env";
import { formatDuration } from "../../core/deadline.ts";
import { messageOf, systemCodeOf } from "../../core/errors.ts";
import { valueAt } from "../../core/values.ts";
import type { Failure } from "../model.ts";
import { AttemptFailed, declined, parseJson } from "./protocol.ts";

const MOST_ANSWER_CHARS = 64 * 1024 * 1024;
const MOST_ERROR_CHARS = 64 * 1024;
const MOST_QUOTED_CHARS = 600;
const PASSING_NETWORK_FAULTS = new Set(["ECONNRESET", "EPIPE", "EAI_AGAIN"]);
const OUT_OF_CREDIT = /insufficient_quota|usage_limit_reached/;

export interface Post {
  url: URL;
  headers: Record<string, string>;
  body: string;
  idleTimeoutMs: number;
  signal?: AbortSignal;
}

const proxyAgents = new Map<string, Agent>();

async function proxyAgentFor(url: URL): Promise<Agent | undefined> {
  const proxy = getProxyForUrl(url.href);
  if (proxy && !proxyAgents.has(proxy)) {
    const { HttpsProxyAgent } = await import("https-proxy-agent");
    proxyAgents.set(proxy, new HttpsProxyAgent(proxy, { keepAlive: true }));
  }
  return proxyAgents.get(proxy);
}

/** Node's own client, because `fetch` and the vendors' SDKs cost several times its CPU and twice the memory. */
async function open({ url, headers, body, idleTimeoutMs, signal }: Post): Promise<IncomingMessage> {
  const [client, agent] = url.protocol === "https:" ? [await import("node:https"), await proxyAgentFor(url)] : [http];
  return new Promise((resolve, reject) => {
    let response: IncomingMessage | undefined;
    const request = client.request(url, { method: "POST", headers, agent, signal, timeout: idleTimeoutMs }, (got) => {
      response = got;
      resolve(got);
    });
    request.on("timeout", () => {
      const silence = `${url.origin} said nothing for ${formatDuration(idleTimeoutMs)}`;
      (response ?? request).destroy(
        new AttemptFailed(silence, { kind: response ? "cut" : "unreachable", transient: false }),
      );
    });
    request.on("error", (error) => {
      if (error instanceof AttemptFailed) return reject(error);
      const code = systemCodeOf(error) ?? "";
      const failure: Failure = { kind: "unreachable", transient: PASSING_NETWORK_FAULTS.has(code) };
      // A kept-alive connection that the server had just closed says nothing about the server.
      if (request.reusedSocket) failure.retryAfterMs = 0;
      reject(new AttemptFailed(`${url.origin}: ${messageOf(error) || code}`, failure));
    });
    request.end(body);
  });
}

function drain(response: IncomingMessage, mostChars: number, take: (chunk: string) => void): Promise<void> {
  return new Promise((resolve, reject) => {
    let chars = 0;
    response.setEncoding("utf8").on("end", resolve);
    response.on("error", (error) => {
      reject(error instanceof AttemptFailed ? error : cutShort());
    });
    response.on("data", (chunk: string) => {
      try {
        chars += chunk.length;
        if (chars > mostChars) throw declined("its answer has no end");
        take(chunk);
      } catch (error) {
        reject(error);
        response.destroy();
      }
    });
  });
}

export const cutShort = (): AttemptFailed =>
  new AttemptFailed("the connection ended before the answer did", { kind: "cut", transient: true });

export function retryAfterMsOf(headers: IncomingHttpHeaders): number | undefined {
  const given = headers["retry-after"] ?? "";
  const readings = [Number.parseFloat(String(headers["retry-after-ms"])), Number(given || Number.NaN) * 1000];
  const ms = [...readings, Date.parse(given) - Date.now()].find(Number.isFinite);
  return ms === undefined ? undefined : Math.max(0, ms);
}

/** Google names the wait in the body. */
function retryDelayMsIn(body: string): number | undefined {
  const seconds = /"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1];
  return seconds === undefined ? undefined : Number(seconds) * 1000;
}

/** The words of an error body, wherever this vendor puts them. */
export function reasonIn(body: unknown): string | undefined {
  const places = [
    ["error", "message"],
    [0, "error", "message"],
    ["error"],
    ["message"],
    ["detail"],
    ["detail", "message"],
  ];
  const reason = places.map((path) => valueAt(body, path)).find((value) => typeof value === "string");
  return reason?.slice(0, MOST_QUOTED_CHARS);
}

const quote = (text: string): string => text.replaceAll(/\s+/g, " ").trim().slice(0, MOST_QUOTED_CHARS);

export const reasonInBody = (text: string): string => reasonIn(parseJson(text)) ?? quote(text);

async function refusal(response: IncomingMessage): Promise<AttemptFailed> {
  const { statusCode: status = 0, headers } = response;
  let text = "";
  // The status says enough if the rest never comes.
  await drain(response, MOST_ERROR_CHARS, (chunk) => (text += chunk)).catch(() => {});
  const reason = headers.location ? `it has moved to ${headers.location}` : reasonInBody(text);
  const mayPass = status >= 500 || status === 408 || status === 409 || (status === 429 && !OUT_OF_CREDIT.test(text));
  const advice = headers["x-should-retry"];
  const transient = advice === "true" || (mayPass && advice !== "false");
  const retryAfterMs = retryAfterMsOf(headers) ?? retryDelayMsIn(text);
  const failure: Failure = { kind: "refused", status, transient, retryAfterMs };
  return new AttemptFailed(`HTTP ${status}${reason && `, ${reason}`}`, failure);
}

function eventIn(data: string): object {
  const event = parseJson(data);
  if (typeof event === "object" && event !== null) return event;
  // A page where an API should be means a wrong address, as a 404 does.
  throw new AttemptFailed(`its answer is not JSON: ${quote(data)}`, { kind: "refused", status: 404, transient: false });
}

/** Posts JSON and hands over each value that comes back: as server-sent events, as lines, or as one whole body. */
export async function postForEvents(post: Post, onEvent: (event: object) => void, onDone: () => void): Promise<void> {
  const response = await open(post);
  if ((response.statusCode ?? 0) >= 300) throw await refusal(response);
  const take = (data: string): void => {
    if (data.trim() === "") return;
    const event = data === "[DONE]" ? undefined : eventIn(data);
    if (event) onEvent(event);
    else onDone();
  };
  const type = response.headers["content-type"] ?? "";
  if (!/json|html/.test(type)) {
    const parser = createParser({ onEvent: ({ data }) => take(data) });
    return drain(response, MOST_ANSWER_CHARS, parser.feed);
  }
  const isLines = type.includes("ndjson");
  let rest = "";
  await drain(response, MOST_ANSWER_CHARS, (chunk) => {
    const [first = "", ...others] = isLines ? chunk.split("\n") : [chunk];
    rest += first;
    for (const line of others) {
      take(rest);
      rest = line;
    }
  });
  take(rest);
}
