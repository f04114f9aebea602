import type { IncomingMessage, ServerResponse } from "node:http";
import { isProblem, messageOf } from "openclaw/plugin-sdk/plugin-kit";
import { readWebhookBodyOrReject } from "openclaw/plugin-sdk/webhook-ingress";
import type { Switchboard } from "../calls/switchboard.ts";
import { isStraightFromThisMachine, webhookUrlsOf } from "./proxies.ts";

/** The port is public, so strangers must not be able to fill the log. */
const COMPLAINT_INTERVAL_MS = 60_000;

let lastComplaintAt = 0;

export async function answerWebhook(
  switchboard: Switchboard,
  req: IncomingMessage,
  res: ServerResponse,
): Promise<void> {
  const { settings, carrier, api } = switchboard.context;
  const body = await readWebhookBodyOrReject({ req, res, profile: "pre-auth" });
  if (!body.ok) return;
  try {
    const query = /\?.*/.exec(req.url ?? "")?.[0] ?? "";
    const webhookAt = (url: string) => ({ url: url + query, headers: req.headers, body: body.value });
    const isExempt = settings.skipSignatureVerification && isStraightFromThisMachine(req);
    const url = webhookUrlsOf(req, settings).find((each) => isExempt || carrier.isSigned(webhookAt(each)));
    if (!url) {
      if (Date.now() - lastComplaintAt > COMPLAINT_INTERVAL_MS) {
        lastComplaintAt = Date.now();
        api.logger.warn("A webhook's signature was wrong or old. Check publicUrl, the carrier's key and the clock.");
      }
      return void res.writeHead(403).end();
    }
    const news = carrier.read(webhookAt(url));
    const script = news && (await switchboard.receive(news.event, { key: news.key, url }));
    if (script) res.writeHead(200, { "content-type": "text/xml; charset=utf-8" }).end(script);
    else res.writeHead(200).end();
  } catch (error) {
    api.logger.error(`A webhook was not handled. ${messageOf(error)}`);
    res.writeHead(isProblem(error, "BAD_INPUT") ? 400 : 503).end();
  }
}
