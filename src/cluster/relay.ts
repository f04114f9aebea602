import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from "node:http";
import { Readable } from "node:stream";
import { untilAborted, withDeadline } from "../core/deadline.ts";
import { randomId } from "../core/values.ts";
import type { Route } from "../gateway/endpoints.ts";
import { HttpError, readBody } from "../gateway/http.ts";
import { type Exchange, receivingExchanges, sendingExchanges } from "../plugins/isolation/rpc/http.ts";
import type { Cluster } from "./cluster.ts";

const BODY_LIMIT_BYTES = 4 * 1024 * 1024;
const MOST_IN_FLIGHT = 256;
const ANSWER_TIMEOUT_MS = 60_000;

/** Bodies are in base64, since a webhook's signature covers their exact bytes. */
type Question = Pick<Exchange, "head" | "addresses"> & { id: string; to: string; body: string };
type Answer = { id: string; status: number; headers: OutgoingHttpHeaders; body: string };

declare module "./cluster.ts" {
  interface News {
    httpRequest: Question;
    httpResponse: Answer;
  }
}

export function unavailable(response: ServerResponse): HttpError {
  response.setHeader("retry-after", "2");
  return new HttpError(503, "No gateway can take this request now. Send it again.", "unavailable");
}

/** Carries HTTP requests between gateways through the store, so that they need not be able to reach each other. */
export class Relay {
  readonly #cluster: Cluster;
  readonly #awaited = new Map<string, (answer: Answer) => void>();

  /** `serve` is given the requests that others send here. */
  constructor(cluster: Cluster, serve: Route["handle"]) {
    this.#cluster = cluster;
    cluster.on("httpResponse", (answer) => this.#awaited.get(answer.id)?.(answer));
    cluster.on("httpRequest", async (question) => {
      if (question.to === cluster.id) cluster.tell("httpResponse", await answerOf(question, serve));
    });
  }

  async send(to: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.readableDidRead || this.#awaited.size >= MOST_IN_FLIGHT) throw unavailable(response);
    const id = randomId();
    const answered = new Promise<Answer>((resolve) => this.#awaited.set(id, resolve));
    const ask = sendingExchanges(async ({ head, addresses, closed }) => {
      const body = (await readBody(request, BODY_LIMIT_BYTES)).toString("base64");
      this.#cluster.tell("httpRequest", { id, to, head, addresses, body });
      const late = (): HttpError => unavailable(response);
      const answer = await withDeadline(untilAborted(answered, closed), ANSWER_TIMEOUT_MS, late).catch(() => undefined);
      if (!answer) throw late();
      response.writeHead(answer.status, answer.headers).end(answer.body, "base64");
    });
    try {
      await ask(request, response);
    } finally {
      this.#awaited.delete(id);
    }
  }
}

function answerOf({ id, head, addresses, body }: Question, serve: Route["handle"]): Promise<Answer> {
  const closed = new AbortController();
  const chunks: Buffer[] = [];
  let start = { status: 500, headers: {} };
  return new Promise<Answer>((resolve) => {
    void receivingExchanges(serve)({
      head,
      addresses,
      body: Readable.from([Buffer.from(body, "base64")]),
      closed: closed.signal,
      writeHead(status, _message, headers) {
        start = { status, headers };
      },
      write: async (chunk) => void chunks.push(chunk),
      end: (last = Buffer.alloc(0)) =>
        resolve({ id, ...start, body: Buffer.concat([...chunks, last]).toString("base64") }),
      destroy: () => resolve({ id, status: 500, headers: {}, body: "" }),
    });
  }).finally(() => closed.abort());
}
