import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";

/** An HTTP server on a free loopback port, whose handler gets the whole body. */
export async function serve(handle: (request: IncomingMessage, body: Buffer, response: ServerResponse) => unknown) {
  const server = createServer(async (request, response) => {
    // A gateway that is killed leaves requests half sent.
    const body = await buffer(request).catch(() => undefined);
    if (body) await handle(request, body, response);
  });
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

export function answerJson(response: ServerResponse, status: number, body: unknown) {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}
