import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import * as v from "valibot";
import { type WebSocket, WebSocketServer } from "ws";
import { type ErrorCode, isProblem, messageOf, Problem } from "../core/errors.ts";
import { parseInput } from "../core/input.ts";
import { type Fields, isRecord, memoize, randomId } from "../core/values.ts";
import { isPass, SIGNED_OUT } from "../dashboard/sign-in.ts";
import type { Host } from "../host/host.ts";
import { readinessOf } from "../host/readiness.ts";
import { OPENCLAW_VERSION, VERSION } from "../host/versions.ts";
import { attempt } from "./attempts.ts";
import { HOW_TO_GET_THE_TOKEN, isAllowedOrigin, isGatewayToken } from "./auth.ts";
import { callMethod, methodsOf } from "./call-method.ts";
import { redeemPass } from "./pass.ts";

const PROTOCOLS = [4, 3];
const POLICY = { maxPayload: 25 * 1024 * 1024, maxBufferedBytes: 50 * 1024 * 1024, tickIntervalMs: 30_000 };
const HANDSHAKE_TIMEOUT_MS = 10_000;
const HANDSHAKE_LIMIT_BYTES = 64 * 1024;
const POLICY_VIOLATION = 1008;

const THE_CLIENTS_FAULT: ErrorCode[] = ["BAD_INPUT", "CONFIG_INVALID", "NOT_FOUND", "REFUSED", "UNAUTHORIZED"];

const fields = v.nullish(v.custom<Fields>(isRecord, "must be an object"), () => ({}));
const Frame = v.object({ type: v.literal("req"), id: v.string(), method: v.string(), params: fields });
const Connect = v.object({ minProtocol: v.number(), maxProtocol: v.number(), client: fields, auth: fields });

type Frame = v.InferOutput<typeof Frame>;

const serverOf = memoize((host: Host) => {
  const server = new WebSocketServer({ noServer: true, maxPayload: POLICY.maxPayload });
  host.activity.setMaxListeners(0);
  host.scope.onClose("Closing the WebSockets", () => {
    for (const client of server.clients) client.close(1001, "The gateway is stopping");
  });
  return server;
});

export function acceptWebSocket(host: Host, request: IncomingMessage, socket: Duplex, head: Buffer): void {
  if (!isAllowedOrigin(host, request)) return void socket.end("HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n");
  serverOf(host).handleUpgrade(request, socket, head, (webSocket) => new Connection(host, webSocket, request));
}

/** One client of the WebSocket RPC. Its first request must be `connect`, with the token. */
class Connection {
  readonly #host: Host;
  readonly #socket: WebSocket;
  readonly #request: IncomingMessage;
  readonly #departure = new AbortController();
  #client?: Fields;
  #timer: NodeJS.Timeout;
  #seq = 0;
  #isDropped = false;
  #isBrowser = false;
  /** What it signed in with, unless that was a command's pass, which is good for the whole connection. */
  #auth?: Fields;

  constructor(host: Host, socket: WebSocket, request: IncomingMessage) {
    this.#request = request;
    this.#host = host;
    this.#socket = socket;
    this.#timer = setTimeout(() => socket.terminate(), HANDSHAKE_TIMEOUT_MS);

    let strangersBytes = 0;
    request.socket.on("data", (chunk: Buffer) => {
      strangersBytes += this.#client ? 0 : chunk.length;
      if (strangersBytes > HANDSHAKE_LIMIT_BYTES) socket.terminate();
    });
    socket.on("message", (data) => void this.#receive(String(data)));
    socket.on("error", (error) => host.scope.log.debug(`A WebSocket failed: ${error.message}`));
    socket.on("close", () => {
      clearTimeout(this.#timer);
      host.activity.off("broadcast", this.#emit);
      this.#departure.abort(new Problem("CANCELLED", "The client left."));
    });
    this.#send({ type: "event", event: "connect.challenge", payload: { nonce: randomId(), ts: Date.now() } });
  }

  readonly #emit = (event: string, payload: unknown): void => {
    if (event === SIGNED_OUT || event === "tick") void this.#dropUnlessAdmitted();
    this.#send({ type: "event", event, payload, seq: ++this.#seq });
  };

  #knowsToken({ token, password }: Fields): boolean {
    return [token, password].some((shown) => isGatewayToken(this.#host, shown));
  }

  /** A sign-out, a new token or the end of a pass also ends the connections that are open. */
  async #dropUnlessAdmitted(): Promise<void> {
    if (!this.#auth || this.#knowsToken(this.#auth)) return;
    // While the store is down, nobody can have signed out.
    if (await isPass(this.#host, this.#auth.dashboardPass).catch(() => true)) return;
    this.#isDropped = true;
    this.#socket.close(POLICY_VIOLATION, "The sign-in has ended");
  }

  #send(frame: Fields): void {
    // A plugin may put its secret in any answer or event, and none is to reach a browser.
    const sent = this.#isBrowser ? { ...frame, payload: this.#withoutSecrets(frame.payload) } : frame;
    // A client that stopped reading would otherwise hold ever more memory.
    if (this.#socket.bufferedAmount > POLICY.maxBufferedBytes) this.#socket.terminate();
    else this.#socket.send(JSON.stringify(sent));
  }

  #withoutSecrets(payload: unknown): unknown {
    const redact = (_key: string, value: unknown) =>
      typeof value === "string" ? this.#host.log.redactData(value) : value;
    return JSON.parse(JSON.stringify({ payload }), redact).payload;
  }

  async #receive(text: string): Promise<void> {
    if (this.#isDropped) return;
    let id: unknown = "invalid";
    try {
      const json = parseFrame(text);
      if (isRecord(json) && json.id && typeof json.id !== "object") id = json.id;
      const frame = parseInput(Frame, json, "The frame");
      const payload = this.#client ? await this.#call(frame, this.#client) : await this.#connect(frame);
      this.#send({ type: "res", id, ok: true, payload });
    } catch (error) {
      const { wireCode, payload } = (isProblem(error) ? error : {}) as { wireCode?: string; payload?: unknown };
      const reason = isProblem(error) ? error.code : undefined;
      const code = wireCode ?? (reason && THE_CLIENTS_FAULT.includes(reason) ? "INVALID_REQUEST" : "UNAVAILABLE");
      const message = this.#host.log.redact(messageOf(error));
      this.#send({ type: "res", id, ok: false, payload, error: { code, message, details: { reason } } });
      if (!this.#client) this.#socket.close(POLICY_VIOLATION, "The handshake failed");
    }
  }

  async #connect({ method, params }: Frame): Promise<Fields> {
    if (method !== "connect") throw new Problem("BAD_INPUT", 'The first request must be "connect".');
    const { minProtocol, maxProtocol, client, auth } = parseInput(Connect, params, "The request");
    const protocol = PROTOCOLS.find((version) => version >= minProtocol && version <= maxProtocol);
    if (!protocol) throw new Problem("BAD_INPUT", `This gateway speaks the protocols ${PROTOCOLS.join(" and ")}.`);
    const isCommand = redeemPass(this.#host.paths, auth.pass);
    const hasPass = auth.dashboardPass !== undefined && (await isPass(this.#host, auth.dashboardPass));
    this.#departure.signal.throwIfAborted();
    if (this.#client) throw new Problem("BAD_INPUT", "This connection has signed in already.");
    if (!isCommand && !attempt(this.#host, this.#request, () => hasPass || this.#knowsToken(auth))) {
      throw new Problem("UNAUTHORIZED", "unauthorized: that is not the gateway's token", { fix: HOW_TO_GET_THE_TOKEN });
    }
    this.#client = client;
    this.#auth = isCommand ? undefined : auth;
    this.#isBrowser = auth.dashboardPass !== undefined;
    clearTimeout(this.#timer);
    this.#timer = setInterval(() => this.#emit("tick", { ts: Date.now() }), POLICY.tickIntervalMs);
    this.#host.activity.on("broadcast", this.#emit);
    return {
      type: "hello-ok",
      protocol,
      server: { version: OPENCLAW_VERSION, pulseclaw: VERSION, connId: randomId() },
      features: { methods: [...methodsOf(this.#host.registry.list("method")).keys()], events: ["chat", "tick"] },
      policy: POLICY,
    };
  }

  async #call({ id, method: name, params }: Frame, client: Fields): Promise<unknown> {
    await readinessOf(this.#host).pending;
    return callMethod(this.#host, name, params, { id, client, emit: this.#emit, signal: this.#departure.signal });
  }
}

function parseFrame(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new Problem("BAD_INPUT", "The frame is not valid JSON.");
  }
}
