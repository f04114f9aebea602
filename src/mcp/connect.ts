import {
  Client,
  SdkHttpError,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
  UnauthorizedError,
} from "@modelcontextprotocol/client";
import { withDeadline } from "../core/deadline.ts";
import { messageOf } from "../core/errors.ts";
import { VERSION } from "../host/versions.ts";
import { ProcessTransport } from "./process-transport.ts";
import type { ServerSpec } from "./settings.ts";

const MOST_PAGES = 1000;

export interface ConnectOptions {
  signal: AbortSignal;
  onToolsChanged(): void;
  /** Told what a server's process last wrote to its error stream, when the process has ended. */
  onClose(client: Client, lastWords?: string): void;
}

const statusOf = (error: unknown): number | undefined => (error instanceof SdkHttpError ? error.status : undefined);

/** A server that has restarted answers 404, or often 400, to a session that it no longer knows. It ran nothing. */
export function isSessionLost(client: Client, error: unknown): boolean {
  return client.transport?.sessionId !== undefined && [400, 404].includes(statusOf(error) ?? 0);
}

export function explainFailure(error: unknown): string {
  if (error instanceof UnauthorizedError || [401, 403].includes(statusOf(error) ?? 0)) {
    return 'it wants credentials. Give it an Authorization header under "headers"; signing in by OAuth is not supported.';
  }
  const cause = error instanceof Error && error.cause ? ` (${messageOf(error.cause)})` : "";
  return `${messageOf(error)}${cause}`;
}

export async function connect(spec: ServerSpec, options: ConnectOptions): Promise<Client> {
  const over = (transport: Transport): Promise<Client> => connectOver(transport, spec.connectionTimeoutMs, options);
  if (spec.command) return over(new ProcessTransport(spec.command, spec));

  const [url, init] = [new URL(spec.url ?? ""), { requestInit: { headers: spec.headers } }];
  const kind = spec.transport ?? spec.type;
  if (kind === "sse") return over(new SSEClientTransport(url, init));
  try {
    return await over(new StreamableHTTPClientTransport(url, init));
  } catch (error) {
    // The protocol's own way to recognise a server that has only the older transport.
    if (kind || ![400, 404, 405].includes(statusOf(error) ?? 0)) throw error;
    return over(new SSEClientTransport(url, init));
  }
}

async function connectOver(transport: Transport, timeoutMs: number, options: ConnectOptions): Promise<Client> {
  const client = new Client({ name: "pulseclaw", version: VERSION }, { listMaxPages: MOST_PAGES });
  client.setNotificationHandler("notifications/tools/list_changed", options.onToolsChanged);
  client.onclose = () => options.onClose(client, transport instanceof ProcessTransport ? transport.lastWords : "");
  try {
    const connected = client.connect(transport, { signal: options.signal, timeout: timeoutMs });
    await withDeadline(connected, timeoutMs, () => new Error(`it did not answer within ${timeoutMs} ms`));
    return client;
  } catch (error) {
    await transport.close();
    throw error;
  }
}
