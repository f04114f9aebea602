import { once } from "node:events";
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { chunk, events } from "../test/models/vendor-server.ts";
import { Home, TOKEN } from "../test/support/home.ts";
import { serve } from "../test/support/server.ts";
import { percentile, report, usageOf } from "./measure.ts";

const WARM_UP_TURNS = 50;
const TURNS = 200;

/** From a client's request to its first word, on a model that answers at once, and what a long answer costs to relay. */
export default async function (): Promise<void> {
  let words = 1;
  const vendor = await serve(async (asked, response) => {
    await json(asked);
    const { headers, body } = events(...Array(words).fill(chunk({ content: "word " })), chunk({}, "stop"));
    response.writeHead(200, headers).end(body);
  });
  const home = await Home.create({
    models: { providers: { instant: { baseUrl: vendor.url, models: [{ id: "m" }] } } },
  });
  await home.start();

  async function firstWordMs(url: string): Promise<number> {
    const startedAt = performance.now();
    const headers = { authorization: `Bearer ${TOKEN}`, "content-type": "application/json" };
    const body = JSON.stringify({ model: "openclaw", stream: true, messages: [{ role: "user", content: "hi" }] });
    const [response] = await once(request(url, { method: "POST", headers }).end(body), "response");
    let firstAt = Number.NaN;
    for await (const bytes of response) if (bytes.includes("word")) firstAt ||= performance.now();
    return firstAt - startedAt;
  }
  async function medianFirstWordMs(url: string): Promise<number> {
    const times: number[] = [];
    for (let turn = 0; turn < WARM_UP_TURNS + TURNS; turn++) times.push(await firstWordMs(url));
    return percentile(times.slice(WARM_UP_TURNS), 0.5);
  }

  const chat = `${home.url}/v1/chat/completions`;
  report(
    "Added to the first streamed token",
    (await medianFirstWordMs(chat)) - (await medianFirstWordMs(vendor.url)),
    "ms",
  );
  for (words of [10_000, 100_000]) {
    const before = usageOf(home.child.pid).cpuMs;
    await firstWordMs(chat);
    report(
      `Gateway CPU a token, in an answer of ${words}`,
      ((usageOf(home.child.pid).cpuMs - before) / words) * 1000,
      "µs",
    );
  }
  await home.dispose();
  vendor.close();
}
