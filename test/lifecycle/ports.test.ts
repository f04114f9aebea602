import { afterAll, beforeAll, expect, test } from "vitest";
import { Home, toolSource } from "../support/home.ts";
import { freePort } from "../support/server.ts";

const home = await Home.create();
let rpc: Awaited<ReturnType<Home["connect"]>>;

const write = (id, body) =>
  home.plugin(id, { source: `import http from "node:http";\nexport default (api) => {\n${body}\n};` });
const listening = (port, word) =>
  `http.createServer((_, response) => response.setHeader("connection", "close").end("${word}")).listen(${port}, "127.0.0.1")`;
const heard = (port) =>
  expect.poll(() =>
    fetch(`http://127.0.0.1:${port}`).then(
      (response) => response.text(),
      () => "nothing",
    ),
  );

beforeAll(async () => {
  await home.start();
  rpc = await home.connect();
});
afterAll(() => home.dispose());

test("no call finds a plugin's service stopped, before, during or after a reload", async () => {
  write(
    "pool",
    `let isOpen = false;
    const pause = (ms) => new Promise((done) => setTimeout(done, ms));
    api.registerService({ id: "pool", start: () => pause(30).then(() => (isOpen = true)), stop: () => (isOpen = false) });
    ${toolSource("query", "const wasOpen = isOpen; await pause(20); return String(wasOpen && isOpen);")}`,
  );
  await rpc.call("plugins.sync", { id: "pool" });
  const answers = new Set();
  let isOver = false;
  const calls = Array.from({ length: 3 }, async () => {
    while (!isOver) answers.add(await home.toolText("query"));
  });
  for (let round = 0; round < 5; round++) await rpc.call("plugins.reload", { id: "pool" });
  isOver = true;
  await Promise.all(calls);
  expect([...answers]).toEqual(["true"]);
});

test("a port that a plugin never closes goes to its next load, back if that fails, and away with the plugin", async () => {
  const port = await freePort();
  write("careless", listening(port, "first"));
  await rpc.call("plugins.sync", { id: "careless" });
  await heard(port).toBe("first");
  write("careless", listening(port, "second"));
  await rpc.call("plugins.reload", { id: "careless" });
  await heard(port).toBe("second");
  write("careless", `${listening(port, "third")}; throw new Error("slip");`);
  await expect(rpc.call("plugins.reload", { id: "careless" })).rejects.toThrow("slip");
  await heard(port).toBe("second");
  await rpc.call("plugins.disable", { id: "careless" });
  await heard(port).toBe("nothing");
});
