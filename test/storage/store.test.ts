// One suite for the store's interface, on both databases.
import { existsSync } from "node:fs";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import { enqueueSystemEvent, takeSystemEvents } from "../../src/agent/system-events.ts";
import { ApprovalStore } from "../../src/approvals/store.ts";
import { Inbox } from "../../src/channels/inbox.ts";
import { approvePairing, isPaired, requestPairing } from "../../src/channels/pairing.ts";
import { Log } from "../../src/core/log.ts";
import { openHost } from "../../src/host/open.ts";
import { pruneMedia, pruneStore } from "../../src/storage/retention.ts";
import { sql } from "../../src/store/database.ts";
import { Records } from "../../src/store/records.ts";
import { Home, writeFiles } from "../support/home.ts";
import { hasPostgres, startPostgres } from "./postgres-server.ts";

const DAY_MS = 86_400_000;
const user = (content) => ({ role: "user", content, timestamp: 1 });
const inbound = (messageId) => ({ text: "hi", conversation: { channel: "c", accountId: "a", chatId: "1", messageId } });

describe.each(["SQLite", "PostgreSQL"])("%s", (kind) => {
  describe.skipIf(kind === "PostgreSQL" && !hasPostgres)("as a store", () => {
    let postgres, home, host, other;

    beforeAll(async () => {
      postgres = kind === "PostgreSQL" ? await startPostgres() : undefined;
      home = await Home.create({ storage: { url: postgres?.url } });
      // Opened together, so that both find a store with no tables.
      [host, other] = await Promise.all([openHost(home, new Log()), openHost(home, new Log())]);
    });
    afterAll(async () => {
      await Promise.all([host.scope.close(), other.scope.close()]);
      await home.dispose();
      await postgres?.dispose();
    });

    it("gives back any key and value as it was", async () => {
      const records = new Records(host.db, "any");
      const text = fc.string({ unit: fc.constantFrom("\0", "\uFFFF", "0", "1", "'", "\\", "$1", "é", "😀") });
      const property = fc.asyncProperty(text, text, async (key, value) => {
        await records.set(key, value);
        expect((await records.all()).get(key)).toBe(value);
      });
      await fc.assert(property, { seed: 1, numRuns: 60 });
    });

    it("lets one of many win a record, a session and an approval", async () => {
      const race = async (attempt) =>
        (await Promise.all([host, other, host, other].map(attempt))).filter(Boolean).length;
      expect(await race(({ db }) => new Records(db, "race").add("key", 1))).toBe(1);
      expect(await race(({ db }) => new Records(db, "race").take("key"))).toBe(1);
      expect(await race(async ({ sessions }) => (await sessions.open("raced", "main")).isNew)).toBe(1);
      await new ApprovalStore(host.db).add({ id: "r1", plugin: "p", createdAt: 1 }, Date.now() + DAY_MS, { run: 1 });
      expect(await race(({ db }) => new ApprovalStore(db).answer("r1", "deny", "ann"))).toBe(1);
      expect(await race(({ db }) => new ApprovalStore(db).take("r1", "p"))).toBe(1);
    });

    it("runs all of a batch or none", async () => {
      const insert = sql`INSERT INTO records VALUES ('batch', 'key', '1', ${Number.MAX_SAFE_INTEGER})`;
      await expect(host.db.batch([insert, insert])).rejects.toThrow(/unique/i);
      expect(await host.db.batch([insert])).toEqual([1]);
    });

    it("pages through a transcript", async () => {
      const { session } = await host.sessions.open("paged", "main");
      await host.sessions.append(session.id, ["a", "b\0", "c"].map(user));
      const newest = await other.sessions.transcript(session.id, { limit: 2 });
      const older = await other.sessions.transcript(session.id, { before: newest[0].id });
      expect([...older, ...newest].map(({ message }) => message.content)).toEqual(["a", "b\0", "c"]);
    });

    it("keeps pairings and system events", async () => {
      const sender = { channel: "chat", accountId: "work", senderId: "ann" };
      await approvePairing(other, "chat", (await requestPairing(host, sender)).code);
      expect(await isPaired(host, sender)).toBe(true);
      await Promise.all(["due", "due", "done"].map((text) => enqueueSystemEvent(host, "events", text)));
      expect(await takeSystemEvents(other, "events")).toMatch(/^System: \S+ due\nSystem: \S+ done$/);
    });

    it("prunes what retention no longer keeps, and by default nothing that a person wrote", async () => {
      const inbox = new Inbox(host.db);
      const [done, cutOff] = [await inbox.add("l", inbound("1"), ""), await inbox.add("l", inbound("2"), "")];
      await inbox.add("l", inbound("3"), "");
      await host.db.batch([...inbox.closing([{ id: done }]), ...inbox.closing([{ id: cutOff }], "cut off")]);
      const { session } = await host.sessions.open("ended", "main");
      await host.sessions.append(session.id, [user("old")]);
      await host.sessions.end(session.id);
      const copy = `agents/main/sessions/${session.id}.jsonl`;
      writeFiles(home.stateDir, { [copy]: "", "media/inbound/old.png": "x" });
      const left = async () => ({
        inbox: (await host.db.all(sql`SELECT state FROM inbox ORDER BY id`)).map(({ state }) => state),
        messages: (await host.sessions.transcript(session.id)).length,
        copy: existsSync(`${home.stateDir}/${copy}`),
      });

      expect(await pruneStore(host)).toBe(0);
      const later = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 8 * DAY_MS);
      expect([await pruneStore(host), await pruneMedia(host)]).toEqual([1, 0]);
      expect(await left()).toEqual({ inbox: ["interrupted", "waiting"], messages: 1, copy: true });
      const retention = { undeliveredDays: 5, endedSessionDays: 5, mediaDays: 5 };
      await host.config.edit([{ path: ["storage", "retention"], value: retention }]);
      expect([await pruneStore(host), await pruneMedia(host)]).toEqual([2, 1]);
      expect(await left()).toEqual({ inbox: ["waiting"], messages: 0, copy: false });
      later.mockRestore();
    });

    it("refuses a store from a newer release, and leaves it untouched", async () => {
      await host.db.run(sql`UPDATE migrations SET name = 'future-1' WHERE name = 'media-1'`);
      await expect(openHost(home, new Log())).rejects.toThrow(/newer Pulseclaw \(step "future-1"\)/);
      expect(await host.db.all(sql`SELECT name FROM migrations WHERE name = 'media-1'`)).toEqual([]);
    });
  });
});
