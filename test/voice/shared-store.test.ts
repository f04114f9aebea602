import { expect, test } from "vitest";
import { hasPostgres, startPostgres } from "../storage/postgres-server.ts";
import { linesOf, startExchange } from "./support/exchange.ts";

test.skipIf(!hasPostgres)("gateways on one PostgreSQL share the calls and their limit", async ({ onTestFinished }) => {
  const postgres = await startPostgres();
  onTestFinished(() => postgres.dispose());
  const start = async () => {
    const exchange = await startExchange("mock", { maxConcurrentCalls: 2 }, { storage: { url: postgres.url } });
    onTestFinished(() => exchange.dispose());
    return exchange;
  };
  const [a, b] = [await start(), await start()];

  const { callId } = await a.dial("Hello");
  const attempts = await Promise.allSettled([a, b, a, b].map((exchange) => exchange.dial("Me too")));
  expect(attempts.filter(({ status }) => status === "fulfilled")).toHaveLength(1);
  expect(linesOf(await b.status(callId))).toEqual(["bot: Hello"]);
  await expect(b.act("speak", { callId, message: "Hi" })).rejects.toThrow(a.home.stateDir);

  await a.act("end", { callId });
  expect((await b.status(callId)).state).toBe("ended");
  await expect(b.dial("Now there is room")).resolves.toBeDefined();
});
