import { afterAll, beforeAll, expect, test } from "vitest";
import { Home, writeFiles } from "../support/home.ts";
import { completion, json, refusal, startVendor } from "./vendor-server.ts";

const source = (baseUrl) => `
  import { defineSingleProviderPluginEntry } from "openclaw/plugin-sdk/provider-entry";
  const applyConfig = (config) => ({ ...config, agents: { defaults: { models: { "live/known": { alias: "k" } } } } });
  export default defineSingleProviderPluginEntry({
    id: "live",
    provider: {
      auth: [{ methodId: "api-key", label: "Key", defaultModel: "live/known", applyConfig }],
      catalog: {
        buildProvider: () => ({ baseUrl: "${baseUrl}", models: [{ id: "known", contextWindow: 5000 }] }),
        liveModelDiscovery: { acceptUnknownModel: ({ id }) => id !== "unwanted" },
      },
    },
  });`;

const PAGES = {
  "/v1/models": {
    data: [{ id: "known", context_length: 1 }, { id: "text-embedding-9" }],
    has_more: true,
    last_id: "e",
  },
  "/v1/models?after=e": { data: [{ id: "fresh", context_length: 9000 }, { id: "unwanted" }, { id: "spare" }] },
};

const manifest = {
  providers: ["live"],
  providerAuthChoices: [{ provider: "live", method: "api-key", cliFlag: "--live-key" }],
};
let vendor;
let home;

async function install(config?) {
  const made = await Home.create(config);
  made.plugin("live", { source: source(`${vendor.url}/v1`), manifest });
  return made;
}

beforeAll(async () => {
  vendor = await startVendor(({ path }) => (PAGES[path] ? json(PAGES[path]) : completion()));
  const agents = {
    defaults: { model: "live/known", models: { "live/fresh": {} } },
    list: [{ id: "main" }, { id: "wide", modelPolicy: { allow: ["LIVE/sp*"] } }],
  };
  home = await install({ agents });
  home.env.VAULTED = "referred-key";
  const profile = { type: "api_key", provider: "live", keyRef: { source: "env", id: "VAULTED" } };
  writeFiles(home.stateDir, { "agents/main/agent/auth-profiles.json": { profiles: { "live:default": profile } } });
  await home.start();
});
afterAll(async () => {
  await home.dispose();
  vendor.close();
});

const windows = async (at) =>
  Object.fromEntries((await at.json(["models", "list"])).models.map(({ id, contextWindow }) => [id, contextWindow]));

test("the chat models on every page of the server's list join the plugin's own, with a key stored by reference", async () => {
  expect(await windows(home)).toEqual({ known: 5000, fresh: 9000, spare: 128_000 });
  expect(vendor.last.headers.authorization).toBe("Bearer referred-key");
});

test("/model keeps to the models that the operator lists", async () => {
  const choose = (ref, agent = "main") => home.say(`/model ${ref}`, { model: `openclaw/${agent}` }).catch(String);
  expect(await choose("fresh")).toBe("Model: live/fresh");
  expect(await choose("live/known")).toBe("Model: live/known");
  expect(await choose("spare")).toMatch(/"live\/spare" is not allowed.*live\/fresh.*agents\.defaults\.models/);
  expect(await choose("spare", "wide")).toBe("Model: live/spare");
  expect(await choose("fresh", "wide")).toMatch(/not allowed.*modelPolicy\.allow/);
});

test.each([{}, { isolation: "process" }, { permissions: ["network"] }])(
  "a provider with the entry %j signs in, shuts no model out, and answers while its list fails",
  async (entry) => {
    const own = await install({ plugins: { entries: { live: entry } } });
    try {
      expect(await own.cli(["onboard", "--live-key", "typed-key"])).toMatchObject({ code: 0, stderr: "" });
      expect(await own.json(["config", "get", "agents.defaults.modelPolicy"])).toEqual({ allow: [] });
      vendor.next(refusal(500, "no list today"));
      await own.start();
      expect(await own.say("ping")).toBe("pong");
      expect(vendor.last.headers.authorization).toBe("Bearer typed-key");
      expect(own.log).toMatch(/Only the models that it comes with.*no list today/);
    } finally {
      await own.dispose();
    }
  },
);
