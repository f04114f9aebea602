// A gateway with the voice-call plugin, a simulated carrier and a mock model, all on loopback.
import { request as httpRequest } from "node:http";
import { text } from "node:stream/consumers";
import { Home } from "../../support/home.ts";
import { startModel } from "../../support/mock-model.ts";
import { freePort, serve } from "../../support/server.ts";
import { OUR_NUMBER, THEIR_NUMBER } from "./phone.ts";
import { plivo, twilio } from "./scripted.ts";
import { telnyx } from "./telnyx.ts";

const DIALECTS = { twilio, telnyx, plivo };

export const CARRIERS = Object.keys(DIALECTS);

export const voiceConfig = (config) => ({ plugins: { entries: { "voice-call": { enabled: true, config } } } });

async function startCarrier(name, webhookPort) {
  const carrier = {
    dialect: DIALECTS[name],
    phones: [],
    requests: [],
    /** Whatever a real carrier would not have understood. */
    faults: [],
    /** Set this to `[status, body]` to have the API fail. */
    failure: undefined,
    add: (phone) => carrier.phones[carrier.phones.push(phone) - 1],
    find: (id) => carrier.phones.find((phone) => phone.id === id && phone.isUp),
    /** Whatever host the address names, the request goes to the listener, as it would through a tunnel. */
    deliver: ({ url, headers, body }) =>
      new Promise((resolve) => {
        const { pathname, search } = new URL(url);
        const target = `http://127.0.0.1:${webhookPort}${pathname}${search}`;
        httpRequest(target, { method: "POST", headers, agent: false }, async (response) =>
          resolve({ status: response.statusCode, text: await text(response) }),
        )
          .on("error", () => resolve({ status: 502, text: "" }))
          .end(body);
      }),
  };
  const server = await serve(async (request, response) => {
    carrier.requests.push(request.url);
    const body = await text(request);
    const [status, answer] = carrier.failure ?? carrier.dialect.api(carrier, request, body);
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(answer));
  });
  return Object.assign(carrier, server);
}

export async function startExchange(provider, settings = {}, ...layers) {
  const port = await freePort();
  const [carrier, model] = await Promise.all([startCarrier(provider, port), startModel()]);
  const own = provider === "mock" ? {} : { [provider]: { ...carrier.dialect.settings, baseUrl: carrier.url } };
  const publicUrl = `http://127.0.0.1:${port}`;
  const base = { provider, fromNumber: OUR_NUMBER, toNumber: THEIR_NUMBER, serve: { port }, publicUrl, ...own };
  const quick = { outbound: { notifyHangupDelaySec: 0 }, maxConcurrentCalls: 100 };
  const home = await Home.create(model.config, voiceConfig({ ...base, ...quick }), voiceConfig(settings), ...layers);
  const exchange = {
    ...{ home, carrier, model, port },
    webhookUrl: `${publicUrl}/voice/webhook`,
    async start() {
      exchange.client = await (await home.start()).connect();
    },
    act: (method, params) => exchange.client.call(`voicecall.${method}`, params),
    status: async (callId) => (await exchange.act("status", { callId })).call,
    async dial(message, mode = "conversation") {
      const { callId } = await exchange.act("initiate", { message, mode });
      return { callId, phone: carrier.phones.at(-1) };
    },
    ringIn: (from, url = exchange.webhookUrl) => carrier.dialect.ringIn(carrier, from, url),
    async dispose() {
      await home.dispose();
      carrier.close();
      model.close();
    },
  };
  await exchange.start();
  return exchange;
}

export const linesOf = ({ transcript }) => transcript.map(({ speaker, text }) => `${speaker}: ${text}`);
