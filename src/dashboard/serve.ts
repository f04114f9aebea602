import { readFile } from "node:fs/promises";
import type { IncomingMessage, ServerResponse } from "node:http";
import { isIP } from "node:net";
import { hostname as machineName } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { valueAt } from "../core/values.ts";
import { attempt } from "../gateway/attempts.ts";
import { HOW_TO_GET_THE_TOKEN, isAllowedOrigin, isGatewayToken } from "../gateway/auth.ts";
import { HttpError, parseJson, readBody, requireMethod, sendJson } from "../gateway/http.ts";
import { gatewaySettings } from "../gateway/settings.ts";
import { DIST_DIR } from "../host/dist.ts";
import type { Host } from "../host/host.ts";
import { mimeOfName } from "../media/mime.ts";
import { FILES_PATH, SIGN_IN_PATH } from "./place.ts";
import { issue, revokePass, spendCode } from "./sign-in.ts";

const SIGN_IN_LIMIT_BYTES = 8 * 1024;

const HEADERS = new Map(
  Object.entries({
    "content-security-policy": [
      "default-src 'none'",
      "script-src 'self'",
      "style-src 'self'",
      "connect-src 'self'",
      "img-src 'self' data:",
      "media-src data:",
      "base-uri 'none'",
      "form-action 'none'",
      "frame-ancestors 'none'",
      "require-trusted-types-for 'script'",
    ].join("; "),
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
  }),
);

export async function serveDashboard(host: Host, request: IncomingMessage, response: ServerResponse): Promise<boolean> {
  const [place = ""] = (request.url ?? "").split("?", 1);
  // A plugin may take its webhooks at the root.
  if (place === "/" && request.method !== "GET" && request.method !== "HEAD") return false;
  if (!gatewaySettings(host.config.current).controlUi.enabled) return false;
  requireOwnName(host, request);
  response.setHeaders(HEADERS);
  if (place === SIGN_IN_PATH) await signInOrOut(host, request, response);
  else await sendFile(place === "/" ? "index.html" : place.slice(FILES_PATH.length + 1), request, response);
  return true;
}

/** Another site can point a name of its own at this address, and would then be the dashboard's own origin. */
function requireOwnName({ config }: Host, { headers }: IncomingMessage): void {
  const nameIn = (url: string): string => (URL.canParse(url) ? new URL(url).hostname : "");
  const name = nameIn(`http://${headers.host}`);
  const { customBindHost, controlUi } = gatewaySettings(config.current);
  const own = ["localhost", machineName(), `${machineName()}.local`, customBindHost];
  const known = [...own, ...controlUi.allowedOrigins.map(nameIn)].map((each) => each?.toLowerCase());
  if (isIP(name.replace(/^\[|\]$/g, "")) || (name && known.includes(name))) return;
  const fix = "To use that name, add its origin to gateway.controlUi.allowedOrigins.";
  throw new HttpError(403, `The dashboard is not served as "${name}". ${fix}`, "forbidden");
}

async function signInOrOut(host: Host, request: IncomingMessage, response: ServerResponse): Promise<void> {
  requireMethod(request, response, "POST", "DELETE");
  if (!isAllowedOrigin(host, request)) {
    throw new HttpError(403, "That page's origin is not in gateway.controlUi.allowedOrigins.", "forbidden");
  }
  const body = parseJson(await readBody(request, SIGN_IN_LIMIT_BYTES));
  if (request.method === "DELETE") {
    await revokePass(host, String(valueAt(body, ["pass"])));
    return sendJson(response, 200, { ok: true });
  }
  const code = valueAt(body, ["code"]);
  const isLink = typeof code === "string";
  const hasToken = (): boolean => isGatewayToken(host, valueAt(body, ["token"]));
  if (isLink ? await spendCode(host, code) : attempt(host, request, hasToken)) {
    return sendJson(response, 200, { pass: await issue(host, "pass") });
  }
  const why = isLink
    ? "That link was used already, or is more than ten minutes old."
    : `That is not the gateway's token. ${HOW_TO_GET_THE_TOKEN}`;
  throw new HttpError(401, why, "unauthorized");
}

async function sendFile(name: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
  requireMethod(request, response, "GET", "HEAD");
  const isPlainName = /^(chunks\/)?[\w-]+\.\w+$/.test(name);
  const bytes = isPlainName && (await readFile(path.join(DIST_DIR, "dashboard", name)).catch(() => undefined));
  if (!bytes) throw new HttpError(404, "The dashboard has no such file.", "not_found");
  const isZipped = /\bgzip\b/.test(request.headers["accept-encoding"] ?? "");
  const body = isZipped ? await promisify(gzip)(bytes) : bytes;
  response.writeHead(200, {
    "content-type": `${mimeOfName(name)}; charset=utf-8`,
    "content-length": body.length,
    vary: "accept-encoding",
    ...(isZipped && { "content-encoding": "gzip" }),
    // A chunk has the hash of its content in its name.
    ...(name.startsWith("chunks/") && { "cache-control": "max-age=31536000, immutable" }),
  });
  response.end(body);
}
