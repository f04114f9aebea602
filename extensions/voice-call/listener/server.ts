import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import { messageOf, Problem } from "openclaw/plugin-sdk/plugin-kit";
import type { Switchboard } from "../calls/switchboard.ts";
import { SETTINGS_PATH } from "../settings.ts";
import { streamGate } from "./streams.ts";
import { answerWebhook } from "./webhooks.ts";

const HEADERS_TIMEOUT_MS = 10_000;

const pathOf = ({ url = "" }: IncomingMessage): string => url.split("?")[0] as string;

/** Opens the port that carriers reach. It is apart from the gateway's, so exposing it exposes nothing else. */
export async function listen(switchboard: Switchboard): Promise<() => Promise<void>> {
  const { settings, carrier, api } = switchboard.context;
  const { port, bind, path } = settings.serve;
  // A proxy may pass the public path on as it is.
  const paths = [path, settings.publicUrl && new URL(settings.publicUrl).pathname];
  const streams = settings.streaming.enabled && carrier.stream ? streamGate(switchboard, carrier.stream) : undefined;

  const server = createServer({ headersTimeout: HEADERS_TIMEOUT_MS }, (request, response) => {
    if (!paths.includes(pathOf(request))) response.writeHead(404).end();
    else if (request.method !== "POST") response.writeHead(405, { allow: "POST" }).end();
    else void answerWebhook(switchboard, request, response);
  });
  server.on("upgrade", (request, socket, head) => {
    socket.on("error", () => socket.destroy());
    const isStream = streams && pathOf(request).endsWith(settings.streaming.streamPath);
    if (isStream && streams.admit(request, socket, head)) return;
    const status = isStream ? "503 Service Unavailable" : "404 Not Found";
    socket.end(`HTTP/1.1 ${status}\r\nConnection: close\r\n\r\n`, () => socket.destroy());
  });

  await once(server.listen(port, bind), "listening").catch((cause: unknown) => {
    throw new Problem("CONFLICT", `The webhook cannot listen on ${bind}:${port}: ${messageOf(cause)}`, {
      fix: `Change ${SETTINGS_PATH}.serve.port or .bind.`,
    });
  });
  api.logger.info(`Listening for ${settings.provider} on ${bind}:${port}${path}`);
  return async () => {
    streams?.closeAll();
    server.close().closeAllConnections();
    await once(server, "close");
  };
}
