import { once } from "node:events";
import { WebSocket } from "ws";
import type { Paths } from "../config/paths.ts";
import { type ErrorCode, messageOf, Problem, systemCodeOf } from "../core/errors.ts";
import type { Fields } from "../core/values.ts";
import { VERSION } from "../host/versions.ts";
import { readAddress } from "./address.ts";
import { issuePass, redeemPass } from "./pass.ts";

const HANDSHAKE_TIMEOUT_MS = 15_000;

type Frame =
  | { type: "event"; event: string; payload: Fields }
  | {
      type: "res";
      id: string;
      ok: boolean;
      payload: unknown;
      error: { message: string; details?: { reason?: ErrorCode } };
    };

/** A connection to a running gateway's WebSocket RPC. */
export class GatewayClient {
  onEvent?: (event: string, payload: Fields) => void;
  /** A gateway that is stopping keeps its connections until it exits. */
  readonly closed: Promise<unknown>;
  readonly #socket: WebSocket;
  readonly #waiting = new Map<string, { resolve(payload: never): void; reject(error: Error): void }>();
  #lastId = 0;

  /** Connects to the gateway of this state folder, or resolves to nothing if none is running. */
  static async connect(paths: Paths): Promise<GatewayClient | undefined> {
    const address = readAddress(paths);
    if (!address) return undefined;
    const client = new GatewayClient(new WebSocket(address.url, { handshakeTimeout: HANDSHAKE_TIMEOUT_MS }));
    try {
      await once(client.#socket, "open");
    } catch (cause) {
      if (systemCodeOf(cause) === "ECONNREFUSED") return undefined;
      throw new Problem("UNREACHABLE", `The gateway at ${address.url} does not answer: ${messageOf(cause)}.`, {
        cause,
      });
    }
    const pass = issuePass(paths);
    const identity = { id: "cli", version: VERSION, platform: process.platform, mode: "cli" };
    await client
      .call("connect", { minProtocol: 4, maxProtocol: 4, role: "operator", client: identity, auth: { pass } })
      .finally(() => redeemPass(paths, pass));
    return client;
  }

  private constructor(socket: WebSocket) {
    this.#socket = socket;
    this.closed = new Promise((resolve) => socket.once("close", resolve));
    socket.on("message", (data) => this.#receive(JSON.parse(String(data))));
    // An error is followed by `close`.
    socket.on("error", () => {});
    socket.on("close", () => {
      for (const { reject } of this.#waiting.values()) reject(gone());
    });
  }

  call<Answer = unknown>(method: string, params: Fields = {}): Promise<Answer> {
    return new Promise((resolve, reject) => {
      const id = String(++this.#lastId);
      this.#waiting.set(id, { resolve, reject });
      this.#socket.send(JSON.stringify({ type: "req", id, method, params }), (error) => error && reject(gone()));
    });
  }

  close(): void {
    this.#socket.close();
  }

  #receive(frame: Frame): void {
    if (frame.type === "event") return void this.onEvent?.(frame.event, frame.payload);
    const waiting = this.#waiting.get(frame.id);
    this.#waiting.delete(frame.id);
    if (frame.ok) waiting?.resolve(frame.payload as never);
    else waiting?.reject(new Problem(frame.error.details?.reason ?? "UPSTREAM_FAILED", frame.error.message));
  }
}

const gone = (): Problem => new Problem("UNREACHABLE", "The gateway went away before it answered.");
