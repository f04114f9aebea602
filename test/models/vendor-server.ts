import { serve } from "../support/server.ts";

/** A reply as server-sent events. */
export const events = (...list) => ({
  headers: { "content-type": "text/event-stream" },
  body: list.map((event) => `data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`).join(""),
});

export const json = (value, status = 200, headers = {}) => ({
  status,
  headers: { "content-type": "application/json", ...headers },
  body: JSON.stringify(value),
});

export const refusal = (status, message, headers?) => json({ error: { message } }, status, headers);

export const chunk = (delta, finish_reason = null) => ({ choices: [{ index: 0, delta, finish_reason }] });

export const completion = (content = "pong") =>
  events(
    chunk({ content }),
    chunk({}, "stop"),
    { choices: [], usage: { prompt_tokens: 1000, completion_tokens: 200 } },
    "[DONE]",
  );

/** A vendor on loopback. It gives the queued replies in order, and after them whatever `usual` makes of a request. */
export async function startVendor(usual = (_request) => completion()) {
  const requests = [];
  const queue = [];
  const { url, close } = await serve(async (request, response) => {
    const raw = Buffer.concat(await request.toArray());
    const isJson = request.headers["content-type"] === "application/json";
    const seen = {
      path: request.url,
      headers: request.headers,
      raw,
      body: isJson ? JSON.parse(raw.toString()) : undefined,
    };
    requests.push(seen);
    const reply = queue.shift() ?? usual(seen);
    if (typeof reply === "function") reply(response);
    else response.writeHead(reply.status ?? 200, reply.headers).end(reply.body);
  });
  return {
    url,
    close,
    requests,
    get last() {
      return requests.at(-1);
    },
    /** Forgets the requests so far, and queues the next replies. */
    next(...replies) {
      requests.length = 0;
      queue.splice(0, queue.length, ...replies);
    },
  };
}
