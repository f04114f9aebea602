import { setMaxListeners } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { Socket } from "node:net";
import { messageOf, Problem } from "../core/errors.ts";
import { memoize } from "../core/values.ts";

const LONGEST_JOINED = 64 * 1024;

/** A request that is refused with this status. */
export class HttpError extends Problem {
  readonly status: number;
  readonly type: string;

  constructor(status: number, message: string, type: string = "invalid_request_error") {
    super("BAD_INPUT", message);
    this.status = status;
    this.type = type;
  }
}

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  const text = JSON.stringify(body);
  // Node joins a text to the headers, which saves a short one a write and costs a long one a copy.
  const sent = text.length > LONGEST_JOINED ? Buffer.from(text) : text;
  const headers = { "content-type": "application/json; charset=utf-8", "content-length": Buffer.byteLength(sent) };
  response.writeHead(status, headers).end(sent);
}

export function requireMethod({ method = "" }: IncomingMessage, response: ServerResponse, ...allowed: string[]): void {
  if (allowed.includes(method)) return;
  response.setHeader("allow", allowed.join(", "));
  throw new HttpError(405, `Use ${allowed.join(" or ")}, not ${method}.`, "method_not_allowed");
}

/** Past the limit it rejects at once, and lets the rest drain away so that the client gets to read the answer. */
export function readBody(request: IncomingMessage, limitBytes: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    request.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size <= limitBytes) return void chunks.push(chunk);
      request.removeAllListeners("data");
      reject(new HttpError(413, `The body is larger than the limit of ${limitBytes} bytes.`));
    });
    request.on("end", () => resolve(Buffer.concat(chunks)));
    request.on("error", (error) => reject(new HttpError(400, `The body was cut off: ${error.message}.`)));
  });
}

const decoder = new TextDecoder();

export function parseJson(body: Buffer): unknown {
  try {
    return JSON.parse(decoder.decode(body));
  } catch (error) {
    throw new HttpError(400, `The body is not valid JSON: ${messageOf(error)}.`);
  }
}

/** Aborted when the client's connection closes. Its requests share one, because a signal is dear to make. */
export const departureOf = memoize((socket: Socket): AbortSignal => {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  const leave = (): void => controller.abort(new Problem("CANCELLED", "The client left."));
  if (socket.destroyed) leave();
  else socket.once("close", leave);
  return controller.signal;
});
