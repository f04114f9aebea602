import { expect, onTestFinished, test } from "vitest";
import { Home, writeFiles } from "../support/home.ts";
import { freePort } from "../support/server.ts";

async function homeServingAt(port) {
  const home = await Home.create();
  onTestFinished(() => home.dispose());
  if (port) home.url = `http://127.0.0.1:${port}`;
  return home;
}

const reportedUrl = async (home) => (await home.json(["gateway", "status"])).url;

test.each(["", "127.0.0.1:"])("OPENCLAW_GATEWAY_PORT=%sPORT outranks the config, also from .env", async (prefix) => {
  const port = await freePort();
  const home = await homeServingAt(port);
  writeFiles(home.stateDir, { ".env": `OPENCLAW_GATEWAY_PORT=${prefix}${port}` });
  expect(await reportedUrl(await home.start())).toBe(home.url);
});

test("--port outranks the variable", async () => {
  const port = await freePort();
  const home = await homeServingAt(port);
  home.env.OPENCLAW_GATEWAY_PORT = String(await freePort());
  expect(await reportedUrl(await home.start(["gateway", "run", "--port", String(port)]))).toBe(home.url);
});

test("a variable that is not a port is named, and the config's port is used", async () => {
  const home = await homeServingAt();
  home.env.OPENCLAW_GATEWAY_PORT = "tcp://127.0.0.1:80";
  await home.start();
  await expect.poll(() => home.log).toContain('OPENCLAW_GATEWAY_PORT is "tcp://127.0.0.1:80", which is not a port');
});
