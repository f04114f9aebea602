// Session entries where the plugin cannot read the gateway's store without waiting.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { hasPostgres, startPostgres } from "../storage/postgres-server.ts";
import { Home } from "../support/home.ts";
import { startModel } from "../support/mock-model.ts";
import { addProbe, CHAT_CHANNEL, promptOf, receive } from "./probe.ts";

describe.for([
  { place: "in an isolated plugin", entry: { isolation: "process" } },
  { place: "on PostgreSQL", entry: {}, isShared: true },
])("$place", ({ entry, isShared }) => {
  const canRun = !isShared || hasPostgres;
  const sessionKey = "agent:main:chat:direct:ann";
  let home;
  let model;
  let postgres;
  let channel;
  let probe;

  beforeAll(async () => {
    if (!canRun) return;
    model = await startModel();
    postgres = isShared ? await startPostgres() : undefined;
    const store = postgres && { storage: { url: postgres.url } };
    home = await Home.create(model.config, {
      ...store,
      channels: { chat: {} },
      plugins: { entries: { reader: entry } },
    });
    channel = addProbe(home, { register: CHAT_CHANNEL });
    probe = addProbe(home, { id: "reader" });
    await home.start();
    await channel(receive, { from: "ann", text: "my word is kiwi" });
  });
  afterAll(async () => {
    await home?.dispose();
    await postgres?.dispose();
    model?.close();
  });

  test.runIf(canRun)("a read that cannot wait shows what plugins noted, and the status says so", async () => {
    const read = await probe(async ({ runtime: { agent }, input: sessionKey }) => {
      await agent.session.patchSessionEntry({ sessionKey, update: () => ({ ticket: "T-12" }) });
      return agent.session.getSessionEntry({ sessionKey });
    }, sessionKey);
    expect(read).toEqual({ ticket: "T-12" });
    const status = await probe(({ runtime }) => runtime.gateway.request("plugins.list"));
    expect(JSON.stringify(status)).toContain("show only what plugins noted");
  });

  test.runIf(canRun)("an update sees the gateway's sessions, and ends one that it takes out", async () => {
    const taken = await probe(({ runtime: { agent }, input }) => {
      return agent.session.updateSessionStore(agent.session.resolveStorePath(), (store) => {
        const entry = store[input];
        delete store[input];
        return entry;
      });
    }, sessionKey);
    expect(taken).toMatchObject({ lastTo: "ann" });
    await channel(receive, { from: "ann", text: "which word?" });
    expect(promptOf(model.requests.at(-1))).not.toContain("kiwi");
  });
});
