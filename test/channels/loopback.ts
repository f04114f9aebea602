import { buffer } from "node:stream/consumers";
import { serve } from "../support/server.ts";

/** A loopback server whose handler gets the whole body. */
export async function serveBodies(handle) {
  const served = await serve(async (request, response) => {
    // A gateway that is killed leaves requests half sent.
    const body = await buffer(request).catch(() => undefined);
    if (body) await handle(request, body, response);
  });
  served.server.keepAliveTimeout = 0;
  return served;
}

export function answerJson(response, status, body) {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}
