import { IncomingMessage, type OutgoingHttpHeaders, ServerResponse } from "node:http";
import { Socket } from "node:net";
import type { Route } from "../../../gateway/endpoints.ts";

/** A request and the way to answer it, as plain data and functions. */
export interface Exchange {
  head: Pick<IncomingMessage, "method" | "url" | "headers" | "rawHeaders" | "httpVersion">;
  addresses: Pick<Socket, "remoteAddress" | "remotePort" | "localAddress" | "localPort">;
  /** Not read until the handler asks, so a handler that declines leaves it for the next. */
  body: AsyncIterable<Buffer>;
  /** Aborted when the client has gone or been answered. */
  closed: AbortSignal;
  writeHead(status: number, message: string, headers: OutgoingHttpHeaders): void;
  write(chunk: Buffer): Promise<void>;
  end(chunk?: Buffer): void;
  destroy(): void;
}

export type ExchangeHandler = (exchange: Exchange) => ReturnType<Route["handle"]>;

/** The gateway's side of a route that lives in another process. */
export function sendingExchanges(handle: ExchangeHandler): Route["handle"] {
  return (request, response) => {
    const { method, url, headers, rawHeaders, httpVersion } = request;
    const { remoteAddress, remotePort, localAddress, localPort } = request.socket;
    const closed = new AbortController();
    response.once("close", () => closed.abort());
    return handle({
      head: { method, url, headers, rawHeaders, httpVersion },
      addresses: { remoteAddress, remotePort, localAddress, localPort },
      body: { [Symbol.asyncIterator]: () => request.iterator({ destroyOnReturn: false }) },
      closed: closed.signal,
      writeHead: (status, message, fields) => void response.writeHead(status, message, fields),
      write: (chunk) => new Promise((resolve) => response.write(chunk, () => resolve())),
      end: (chunk) => void response.end(chunk),
      destroy: () => void response.destroy(),
    });
  };
}

/** The plugin's side: its handler gets Node's own request and response classes, as it would in the gateway. */
export function receivingExchanges(handle: Route["handle"]): ExchangeHandler {
  return (exchange) => {
    const request = requestOf(exchange);
    return handle(request, new RelayedResponse(request, exchange));
  };
}

function requestOf({ head, addresses, body, closed }: Exchange): IncomingMessage {
  const socket = new Socket();
  for (const [name, value] of Object.entries(addresses)) Object.defineProperty(socket, name, { value });
  const request = Object.assign(new IncomingMessage(socket), head);
  const chunks = body[Symbol.asyncIterator]();
  request._read = () => {
    const push = ({ done, value }: IteratorResult<Buffer>): void => {
      request.complete = done === true;
      request.push(done ? null : value);
    };
    chunks.next().then(push, (error) => request.destroy(error));
  };
  // A socket that never connected holds back the `close` that a destroyed request owes its listeners.
  request._destroy = (error, done) => done(request.listenerCount("error") > 0 ? error : null);
  // The stream would otherwise take itself to be reading already, and wait for a parser that is not there.
  Object.assign((request as unknown as { _readableState: object })._readableState, { readingMore: false });
  closed.addEventListener("abort", () => request.destroy());
  return request;
}

const UNSENT_BYTES = 64 * 1024;

class RelayedResponse extends ServerResponse {
  readonly #exchange: Exchange;
  #unsent = 0;

  constructor(request: IncomingMessage, exchange: Exchange) {
    super(request);
    this.#exchange = exchange;
    exchange.closed.addEventListener("abort", () => {
      if (this.finished) this.emit("finish");
      this.destroyed = true;
      this.emit("close");
    });
  }

  override writeHead(status: number, ...rest: unknown[]): this {
    // Node keeps the headers given here where `getHeaders` can see them only once a header has been set.
    this.setHeader("x-relayed", "").removeHeader("x-relayed");
    Reflect.apply(super.writeHead, this, [status, ...rest]);
    this.#exchange.writeHead(status, this.statusMessage, this.getHeaders());
    return this;
  }

  override flushHeaders(): void {
    this.write("");
  }

  override write(...args: unknown[]): boolean {
    const { chunk = Buffer.alloc(0), callback } = writeArguments(args);
    if (!this.headersSent) this.writeHead(this.statusCode);
    this.#unsent += chunk.length;
    const mustWait = this.#unsent > UNSENT_BYTES;
    void this.#exchange.write(chunk).then(() => {
      this.#unsent -= chunk.length;
      callback?.();
      if (mustWait) this.emit("drain");
    });
    return !mustWait;
  }

  override end(...args: unknown[]): this {
    if (this.finished) return this;
    const { chunk, callback } = writeArguments(args);
    if (!this.headersSent) this.writeHead(this.statusCode);
    if (callback) this.once("finish", callback);
    this.finished = true;
    this.#exchange.end(chunk);
    return this;
  }

  override destroy(): this {
    this.#exchange.destroy();
    return this;
  }
}

/** `(chunk?, encoding?, callback?)`, any of which may be left out. */
function writeArguments(args: unknown[]): { chunk?: Buffer; callback?: () => void } {
  const callback = args.find((arg) => typeof arg === "function") as (() => void) | undefined;
  const [data, encoding] = args.filter((arg) => arg !== callback);
  if (data === undefined || data === null) return { callback };
  return { callback, chunk: Buffer.from(data as string, encoding as BufferEncoding | undefined) };
}
