import { readFileSync } from "node:fs";
import { afterAll, beforeAll, expect, it } from "vitest";
import { Home } from "../support/home.ts";
import { installPigeon } from "./pigeon.ts";

let home, pigeon;

beforeAll(async () => {
  home = await Home.create();
  pigeon = await installPigeon(home);
});
afterAll(async () => {
  await home.dispose();
  pigeon.close();
});

const written = () => JSON.parse(readFileSync(home.configFile, "utf8")).channels;

it("lists built-in and installed channels", async () => {
  const { channels } = await home.json(["channels", "list"]);
  expect(channels.map(({ id, state }) => `${id}: ${state}`)).toEqual(
    expect.arrayContaining(["pigeon: not set up", "telegram: not set up"]),
  );
});

it("shows all that a channel would register before it is set up, when asked to load it", async () => {
  expect((await home.cli(["plugins", "inspect", "pigeon", "--runtime"])).stdout).toMatch(/HTTP routes: +\/pigeon/);
});

it("changes nothing when settings are missing or the channel is unknown", async () => {
  expect(await home.cli(["channels", "add", "irc", "--set", "host=irc.example"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("--set nick="),
  });
  expect((await home.cli(["channels", "add", "smoke"])).stderr).toContain("telegram");
  for (const key of ["dmPolicy", "textChunkLimit"]) {
    const { stderr } = await home.cli(["channels", "add", "Pigeon", "--token", "coo", "--set", `${key}=wrong`]);
    expect(stderr).toContain(`"${key}" must be`);
  }
  expect(written()).toBeUndefined();
});

it("sets a channel up from its setup entry alone, and can then send without a gateway", async () => {
  const added = await home.cli(["channels", "add", "pigeon", "--token", "coo", "--set", 'allowFrom=["ann"]']);
  expect(added.output).not.toContain("full entry");
  expect(written().pigeon).toEqual({ enabled: true, token: "coo", allowFrom: ["ann"] });
  expect((await home.cli(["message", "send", "-t", "ann", "-m", "hello"])).stdout).toBe("Sent.\n");
  expect(pigeon.textsTo("ann")).toEqual(["hello"]);
});

it("adds a named account with a reference to its secret, and removes it", async () => {
  const env = { WORK_BOT: "1:work-bot-secret" };
  await home.cli(["channels", "add", "telegram", "--account", "work", "--token", "${WORK_BOT}"], { env });
  expect(written().telegram.accounts).toEqual({ work: { enabled: true, botToken: "${WORK_BOT}" } });
  await home.cli(["channels", "remove", "telegram", "--account", "work"], { env });
  expect(written().telegram.accounts.work.enabled).toBe(false);
  await home.cli(["channels", "remove", "telegram", "--delete"], { env });
  expect(Object.keys(written())).toEqual(["pigeon"]);
});

it("has the doctor name a broken section, an unknown channel and a binding to nobody", async () => {
  const channels = { pigeon: { token: "coo", textChunkLimit: "long" }, smoke: {} };
  home.configure({ channels, bindings: [{ agentId: "ghost", match: { channel: "pigeon" } }] });
  const { output } = await home.cli(["doctor"]);
  for (const named of ["textChunkLimit", "channels.smoke", '"ghost"']) expect(output).toContain(named);
});
