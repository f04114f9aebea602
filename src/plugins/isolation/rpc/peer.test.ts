import { once } from "node:events";
import { createServer } from "node:http";
import { Duplex, PassThrough } from "node:stream";
import { text } from "node:stream/consumers";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { Problem } from "../../../core/errors.ts";
import { receivingExchanges, sendingExchanges } from "./http.ts";
import { Peer } from "./peer.ts";

/** Two peers, of which the far one answers with `root`. */
function connect(root) {
  const [there, back] = [new PassThrough(), new PassThrough()];
  const garbage = [];
  const options = { onGarbage: (why) => garbage.push(why) };
  const near = new Peer(Duplex.from({ writable: there, readable: back }), options);
  new Peer(Duplex.from({ writable: back, readable: there }), { ...options, root });
  return { near, garbage, back };
}

test("data arrives as it was sent", async () => {
  const { near } = connect((value) => value);
  const data = fc.anything({ withBigInt: true, withDate: true, withMap: true, withSet: true, stringUnit: "binary" });
  const withoutNegativeZero = data.filter((value) => !fc.stringify(value).includes("-0"));
  const property = fc.asyncProperty(
    withoutNegativeZero,
    async (value) => void expect(await near.call(value)).toEqual(value),
  );
  await fc.assert(property, { seed: 1, numRuns: 300 });
  const lookalikes = [
    ["function", 0],
    JSON.parse('{"__proto__": {"a": 1}}'),
    Buffer.from([0, 255]),
    new URL("http://a/"),
  ];
  expect(await near.call(lookalikes)).toEqual(lookalikes);
});

test("functions are called where they live, with their object", async () => {
  const { near } = connect(async (counter) => (await counter.add(2)) + (await counter.add(3)));
  const counter = {
    total: 0,
    add(step) {
      this.total += step;
      return this.total;
    },
  };
  expect([await near.call(counter), counter.total]).toEqual([7, 5]);
});

test("errors keep their class and code", async () => {
  const { near } = connect(() => Promise.reject(new Problem("REFUSED", "No")));
  const error = await near.call().catch((caught) => caught);
  expect(error).toBeInstanceOf(Problem);
  expect(error).toMatchObject({ code: "REFUSED", message: "No" });
});

test("an abort crosses with its reason", async () => {
  const controller = new AbortController();
  const { near } = connect((signal) => once(signal, "abort").then(() => signal.reason.message));
  const answer = near.call(controller.signal);
  controller.abort(new Error("enough"));
  expect(await answer).toBe("enough");
});

test("an async iterable is read on demand, and closed when its reader leaves", async () => {
  const seen = [];
  const { near } = connect(async function* () {
    try {
      for (let count = 0; ; count++) yield seen.push(count);
    } finally {
      seen.push("closed");
    }
  });
  for await (const count of await near.call()) if (count === 2) break;
  expect(seen).toEqual([0, 1, "closed"]);
});

test("a circular value fails its call alone, and closing fails the rest", async () => {
  const { near } = connect(() => new Promise(() => {}));
  const circular = { self: {} };
  circular.self = circular;
  await expect(near.call(circular)).rejects.toThrow("circular");
  const inFlight = near.call();
  near.close(new Error("gone"));
  await expect(inFlight).rejects.toThrow("gone");
  await expect(near.call()).rejects.toThrow("gone");
});

test.each(["nonsense", '["call",1,0,["constructor"]]', "null", '["other"]'])(
  "%s is reported as garbage",
  async (line) => {
    const { garbage, back } = connect(() => {});
    back.write(`${line}\n`);
    await expect.poll(() => garbage).toHaveLength(1);
  },
);

async function serve(handle) {
  const { near } = connect(receivingExchanges(handle));
  const relay = sendingExchanges((exchange) => near.call(exchange));
  const server = createServer(async (request, response) => {
    if ((await relay(request, response)) === false) response.end(`declined ${await text(request)}`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/path?a=1`;
}

test("a large request can be piped to its response", async () => {
  const url = await serve((request, response) => {
    request.pipe(
      response.writeHead(201, { "x-seen": `${request.method} ${request.url}`, "set-cookie": ["a=1", "b=2"] }),
    );
  });
  const body = "é".repeat(500_000);
  const response = await fetch(url, { method: "PUT", body });
  expect([response.status, response.headers.get("x-seen")]).toEqual([201, "PUT /path?a=1"]);
  expect(response.headers.getSetCookie()).toEqual(["a=1", "b=2"]);
  expect((await response.text()) === body).toBe(true);
});

test("a handler that declines leaves the body for the next", async () => {
  const url = await serve(() => false);
  expect(await (await fetch(url, { method: "POST", body: "kept" })).text()).toBe("declined kept");
});

test("a streaming handler learns that its client has gone", async () => {
  let closed = new Promise(() => {});
  const url = await serve((request, response) => {
    closed = Promise.all([once(request, "close"), once(response, "close")]);
    response.write("data: 1\n\n");
  });
  const reader = (await fetch(url)).body.getReader();
  expect(Buffer.from((await reader.read()).value).toString()).toBe("data: 1\n\n");
  await reader.cancel();
  await closed;
});
