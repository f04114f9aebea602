import { expect, it } from "vitest";
import { freePort, serve } from "../../test/support/server.ts";
import { outcomeOf } from "./failures.ts";

const throwing = (message, fields) => () => Promise.reject(Object.assign(new Error(message), fields));

it.each([
  ["nothing", () => {}, undefined],
  ["ok: false", () => ({ ok: false, error: "no room" }), "failed"],
  ["a status in the text", throwing("The platform answered 429"), "unavailable"],
  ["a number in the text that is no status", throwing("user 404 is away"), "uncertain"],
  ["a time in the text that is no status", throwing("It failed after 500 ms"), "uncertain"],
  ["an answer that could not be parsed", () => JSON.parse("<html>"), "uncertain"],
  ["the platform's own error", throwing("Oops", { status: 500 }), "failed"],
  ["a proxy's timeout", throwing("Oops", { status: 524 }), "uncertain"],
  ["a rate limit in words", throwing("ratelimited"), "unavailable"],
  ["a connection that was never made", throwing("connect ETIMEDOUT 192.0.2.1:443"), "unavailable"],
  ["a forbidden chat", throwing("Forbidden", { response: { status: 403 } }), "rejected"],
  ["a gateway timeout", throwing("Oops", { statusCode: 504 }), "uncertain"],
  ["a socket that is not connected yet", throwing("WebSocket not connected"), "unavailable"],
])("reads %s", async (_name, send, failure) => {
  expect((await outcomeOf(send)).failure).toBe(failure);
});

it("tells a request that never left from one that was cut off", async () => {
  const port = await freePort();
  expect((await outcomeOf(() => fetch(`http://127.0.0.1:${port}`))).failure).toBe("unavailable");
  const server = await serve((request) => request.socket.destroy());
  expect((await outcomeOf(() => fetch(server.url, { method: "POST" }))).failure).toBe("uncertain");
  server.close();
});
