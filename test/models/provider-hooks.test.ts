import { readFileSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, beforeEach, describe, expect, it } from "vitest";
import { Home, toolSource, writeFiles } from "../support/home.ts";
import { chunk, events, refusal, startVendor } from "./vendor-server.ts";

const STORE = "agents/main/agent/auth-profiles.json";

const providers = (url) => `
  const catalogOf = (models, more) => ({ order: "simple", run: async () => ({ provider: { baseUrl: "${url}", models, ...more } }) });
  const auth = [{ id: "oauth", label: "Browser", kind: "oauth", run: async () => ({ profiles: [] }) }];
  let fetched = false, exchanges = 0, refreshes = 0;

  api.registerProvider({
    id: "acme",
    aliases: ["ACME-AI"],
    envVars: ["ACME_KEY"],
    catalog: catalogOf([
      ...["plain", "old", "renamed", "mistral-like"].map((id) => ({ id, cost: { input: 3, output: 15 } })),
      ...["binary", "deep"].map((id) => ({ id, reasoning: true })),
      ...["cached", "uncached"].map((id) => ({ id })),
    ]),
    resolveDynamicModel: ({ modelId }) => (modelId === "beta" || (fetched && modelId === "remote") ? { id: modelId } : undefined),
    prepareDynamicModel: async () => { fetched = true; },
    normalizeResolvedModel: ({ model }) => model.id === "renamed" ? { ...model, id: "renamed-v2", baseUrl: "${url}/v2" } : undefined,
    capabilities: { transcriptToolCallIdModelHints: ["mistral"] },
    prepareExtraParams: ({ extraParams }) => ({ temperature: 0.3, ...extraParams }),
    wrapStreamFn: ({ streamFn }) => (model, context, options) =>
      streamFn(model, context, { ...options, headers: { "x-acme": "2" }, onPayload: (body) => { body.tenant = "t1"; } }),
    isCacheTtlEligible: ({ modelId }) => modelId === "cached",
    suppressBuiltInModel: ({ modelId }) => ({ suppress: modelId === "old", errorMessage: "Use plain." }),
    augmentModelCatalog: () => [{ provider: "acme", id: "next", name: "Next" }],
    isBinaryThinking: ({ modelId }) => modelId === "binary",
    supportsXHighThinking: ({ modelId }) => modelId === "deep",
    resolveDefaultThinkingLevel: ({ modelId }) => (modelId === "deep" ? "medium" : undefined),
    isModernModelRef: ({ modelId }) => modelId === "next",
    buildAuthDoctorHint: () => "Make a new key in the Acme console.",
    matchesContextOverflowError: ({ errorMessage }) => errorMessage.includes("belly full"),
    resolveUsageAuth: (ctx) => ({ token: "usage-" + ctx.resolveApiKeyFromConfigAndStore().length }),
    fetchUsageSnapshot: ({ token }) => ({ plan: token, windows: [{ label: "5h", usedPercent: 40 }] }),
    onModelSelected: ({ model, prompter }) => prompter.note("warming up " + model),
    resolveMoonPhase() {},
  });
  api.registerProvider({
    id: "signed", auth, catalog: catalogOf([{ id: "m" }]),
    formatApiKey: ({ access, project }) => project + ":" + access,
    async refreshOAuth(old) {
      if (old.refresh === "revoked") throw new Error("invalid_grant");
      return { ...old, access: "access-" + ++refreshes, refresh: "rotated", expires: Date.now() + 3_600_000 };
    },
  });
  api.registerProvider({ id: "keyless", auth, catalog: { run: () => null }, buildMissingAuthMessage: () => "Ask your admin for a badge." });
  api.registerProvider({
    id: "traded", envVars: ["ACME_KEY"], catalog: catalogOf([{ id: "lasting" }, { id: "brief" }]),
    prepareRuntimeAuth: async ({ modelId }) => ({
      apiKey: "token-" + ++exchanges, baseUrl: "${url}/traded", expiresAt: Date.now() + (modelId === "brief" ? 30_000 : 3_600_000),
    }),
  });
  api.registerProvider({ id: "broken", catalog: { run() { throw new Error("no list today"); } } });
  api.registerProvider({ id: "throwing", catalog: catalogOf([{ id: "m" }]), wrapStreamFn() { throw new Error("bad wrapper"); } });
  for (const order of ["late", "paired", "profile", "simple"]) {
    const run = () => ({ providers: { shared: { baseUrl: "${url}/" + order, models: [{ id: "m" }] } } });
    api.registerProvider({ id: "by-" + order, catalog: { order, run } });
  }
  ${toolSource("look", 'return "seen";')}`;

let vendor;
let home;
let client;

const sayTo = (model, text = "ping", user = undefined) =>
  home.say(text, { user, headers: { "x-openclaw-model": model } });
const requestTo = (model) => sayTo(model).then(() => vendor.last);
const storeToken = (refresh) => {
  const credential = { type: "oauth", provider: "signed", access: "stale", refresh, expires: 1, project: "p7" };
  writeFiles(home.stateDir, { [STORE]: { version: 1, profiles: { "signed:default": credential } } });
};

describe.each([
  ["in process", {}],
  ["isolated", { isolation: "process" }],
])("%s", (_, entry) => {
  beforeAll(async () => {
    vendor = await startVendor();
    const long = { params: { cacheRetention: "long" } };
    home = await Home.create({
      plugins: { entries: { acme: entry } },
      models: { providers: { acme: { models: [{ id: "plain", maxTokens: 77 }] } } },
      agents: {
        list: [{ id: "main" }, { id: "sturdy", model: { primary: "broken/m", fallbacks: ["acme/plain"] } }],
        defaults: {
          model: "acme/plain",
          modelPolicy: { allow: [] },
          models: { "acme/cached": long, "acme/uncached": long },
        },
      },
    });
    home.env.ACME_KEY = "acme-key-123";
    home.plugin("acme", { register: providers(vendor.url) });
    client = await (await home.start()).connect();
  });

  beforeEach(() => vendor.next());

  afterAll(async () => {
    await home.dispose();
    vendor.close();
  });

  describe("a provider's models", () => {
    it("come from its catalog, under what the config says", async () => {
      expect(await requestTo("acme-ai/plain")).toMatchObject({
        body: { max_tokens: 77 },
        headers: { authorization: "Bearer acme-key-123" },
      });
    });

    it("come from the latest catalog that lists their provider", async () => {
      expect((await requestTo("shared/m")).path).toBe("/late/chat/completions");
    });

    it("may be found on demand, at once or after a look-up", async () => {
      expect((await requestTo("acme/beta")).body.model).toBe("beta");
      expect((await requestTo("acme/remote")).body.model).toBe("remote");
      await expect(sayTo("acme/nothing")).rejects.toThrow(/no model "acme\/nothing".*acme\/plain/);
    });

    it("may be rewritten for the server", async () => {
      expect(await requestTo("acme/renamed")).toMatchObject({
        path: "/v2/chat/completions",
        body: { model: "renamed-v2" },
      });
    });

    it("may be withdrawn, added and marked as modern", async () => {
      const { models } = await client.call("models.list");
      expect(models.map(({ key }) => key)).not.toContain("acme/old");
      expect(models.filter(({ tags }) => tags.includes("modern")).map(({ key }) => key)).toEqual(["acme/next"]);
      await expect(sayTo("acme/old")).rejects.toThrow("withdrawn: Use plain.");
    });

    it("are announced to it when chosen", async () => {
      await home.say("/model acme/next", { user: "chooser" });
      await expect.poll(() => home.log).toContain("warming up acme/next");
    });
  });

  describe("a provider's requests", () => {
    it("carry its parameters, headers and fields", async () => {
      expect(await requestTo("acme/plain")).toMatchObject({
        headers: { "x-acme": "2" },
        body: { temperature: 0.3, tenant: "t1" },
      });
    });

    it("follow its rule for the ids of tool calls", async () => {
      const call = { index: 0, id: "call_a|long.one", function: { name: "look", arguments: "{}" } };
      vendor.next(events(chunk({ tool_calls: [call] }, "tool_calls")));
      const { messages } = (await requestTo("acme/mistral-like")).body;
      expect(messages.at(-1).tool_call_id).toMatch(/^[a-z\d]{9}$/i);
      expect(messages.at(-2).tool_calls[0].id).toBe(messages.at(-1).tool_call_id);
    });

    it("ask for a long cache only where it allows one", async () => {
      expect((await requestTo("acme/cached")).body.prompt_cache_retention).toBe("24h");
      expect((await requestTo("acme/uncached")).body).not.toHaveProperty("prompt_cache_retention");
    });

    it("are retried through its wrapper, and it may recognise an overflow", async () => {
      vendor.next(refusal(429, "wait", { "retry-after": "0" }));
      expect(await sayTo("acme/plain")).toBe("pong");
      vendor.next(...Array(3).fill(refusal(400, "belly full")));
      await expect(sayTo("acme/plain")).rejects.toThrow(/too long/);
    });
  });

  describe("/think", () => {
    it("starts at the provider's default, and offers xhigh where it says so", async () => {
      const say = (text) => home.say(text, { user: "thinker" });
      await say("/model acme/deep");
      expect(await say("/think")).toBe("Thinking is medium. acme/deep offers: off, minimal, low, medium, high, xhigh.");
      await say("/think XHIGH");
      await say("ping");
      expect(vendor.last.body.reasoning_effort).toBe("xhigh");
      expect(await say("/think default")).toBe("Thinking is medium.");
    });

    it("is on or off for a binary model", async () => {
      const say = (text) => home.say(text, { user: "binary" });
      await say("/model acme/binary");
      expect(await say("/think high")).toContain("offers: off, on.");
      expect(await say("/think on")).toBe("Thinking is on.");
    });
  });

  describe("/usage", () => {
    it("shows the session's tokens and cost, and the provider's own figures", async () => {
      for (const text of ["one", "two"]) await home.say(text, { user: "counter" });
      expect(await home.say("/usage", { user: "counter" })).toBe(
        "This session: 2000 tokens in, 400 out, $0.0120.\nacme: usage-12, 5h 40% used.",
      );
    });
  });

  describe("a provider's key", () => {
    it("is refreshed once for many requests, stored, and formatted", async () => {
      storeToken("good");
      await Promise.all([1, 2, 3].map(() => sayTo("signed/m")));
      expect(vendor.requests.map(({ headers }) => headers.authorization)).toEqual(Array(3).fill("Bearer p7:access-1"));
      expect(readFileSync(path.join(home.stateDir, STORE), "utf8")).toContain('"refresh": "rotated"');
    });

    it("that cannot be refreshed asks for a new sign-in", async () => {
      storeToken("revoked");
      await expect(sayTo("signed/m")).rejects.toThrow(/invalid_grant.*onboard --provider signed/);
    });

    it("is exchanged once while the token lasts, and again when that is refused or near its end", async () => {
      for (const model of ["lasting", "lasting", "brief", "brief"]) await sayTo(`traded/${model}`);
      expect(vendor.requests.map(({ headers }) => headers.authorization.at(-1))).toEqual(["1", "1", "2", "3"]);
      vendor.next(refusal(401, "revoked"));
      expect(await requestTo("traded/lasting")).toMatchObject({
        path: "/traded/chat/completions",
        headers: { authorization: "Bearer token-4" },
      });
    });

    it("is explained in its own words when missing or refused", async () => {
      await expect(sayTo("keyless/m")).rejects.toThrow("Ask your admin for a badge.");
      vendor.next(refusal(401, "nope"));
      await expect(sayTo("acme/plain")).rejects.toThrow(/variable ACME_KEY.*Acme console/);
    });
  });

  describe("a faulty provider", () => {
    it("fails alone, by name", async () => {
      await expect(sayTo("broken/m")).rejects.toThrow("no list today");
      await expect(sayTo("throwing/m")).rejects.toThrow(/Plugin "acme".*bad wrapper/);
      expect(await home.say("ping")).toBe("pong");
    });

    it("is stood in for by a fallback", async () => {
      expect(await home.say("ping", { model: "openclaw/sturdy" })).toBe("pong");
    });

    it("is told of hooks that are never called", () => {
      expect(home.log).toContain("does not call: resolveMoonPhase");
    });
  });
});
