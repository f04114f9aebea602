import type { IncomingMessage, ServerResponse } from "node:http";
import { detailsOf } from "../core/errors.ts";
import type { Entry } from "../core/registry.ts";
import { memoize } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import { readinessOf } from "../host/readiness.ts";
import { emitAs } from "../plugins/isolation/faults/containment.ts";
import { LockedOut } from "./attempts.ts";
import { HOW_TO_GET_THE_TOKEN, isAuthorized } from "./auth.ts";
import type { Route } from "./endpoints.ts";
import { HttpError, sendJson } from "./http.ts";

type RouteEntry = Entry<"route">;

const trimmed = (path: string): string => (path.endsWith("/") ? path.slice(0, -1) : path);

const tableOf = memoize((entries: readonly RouteEntry[]) => {
  const exact = new Map<string, RouteEntry[]>();
  for (const entry of entries.filter(({ item }) => item.match === "exact")) {
    const earlier = exact.get(trimmed(entry.item.path)) ?? [];
    exact.set(trimmed(entry.item.path), [...earlier, entry]);
  }
  const prefixed = entries.filter(({ item }) => item.match === "prefix");
  return { exact, prefixed: prefixed.sort((a, b) => b.item.path.length - a.item.path.length) };
});

export const covers = ({ path: own, match }: Pick<Route, "path" | "match">, path: string): boolean =>
  match === "exact" ? trimmed(own) === path : `${path}/`.startsWith(`${trimmed(own)}/`);

/** The routes that may take a path: the exact ones, then prefixes from the longest to the shortest. */
function routesFor({ registry }: Host, path: string): RouteEntry[] {
  const { exact, prefixed } = tableOf(registry.list("route"));
  const under = prefixed.filter(({ item }) => covers(item, path));
  // No plugin gets ahead of the gateway's own routes, or it could replace the dashboard's script.
  return [...(exact.get(path) ?? []), ...under].sort((a, b) => Number(b.scope.isCore) - Number(a.scope.isCore));
}

export async function routeRequest(host: Host, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { pending } = readinessOf(host);
  if (pending) await pending;
  const path = trimmed((request.url ?? "").split("?", 1)[0] as string);
  let speaker = host.scope;
  try {
    for (const { item: route, scope } of routesFor(host, path)) {
      if (route.auth === "gateway" && !isAuthorized(host, request)) {
        const message = `Send the gateway's token as "Authorization: Bearer TOKEN". ${HOW_TO_GET_THE_TOKEN}`;
        throw new HttpError(401, message, "unauthorized");
      }
      const swap = readinessOf(host).pendingByPlugin.get(scope.id);
      if (swap) return await swap.then(() => routeRequest(host, request, response));
      speaker = scope;
      if (!scope.isCore) for (const stream of [request, response]) emitAs(scope, stream);
      const handled = await scope.call(route.path, Number.POSITIVE_INFINITY, () => route.handle(request, response));
      if (handled !== false || response.headersSent) return;
    }
    speaker = host.scope;
    const { webhooksOf } = host.cluster.isShared ? await import("../channels/webhooks.ts") : {};
    if (await webhooksOf?.(host).pass(path, request, response)) return;
    throw new HttpError(404, `Nothing is served at ${path || "/"}.`, "not_found");
  } catch (error) {
    const isRefusal = error instanceof HttpError;
    if (!isRefusal) speaker.log.error(`${request.method} ${path} failed: ${detailsOf(error)}`);
    if (response.headersSent) return void (response.writableEnded || response.destroy());
    if (error instanceof LockedOut) response.setHeader("retry-after", error.retryAfterSeconds);
    const failure = { status: 500, type: "internal_error", message: "The request failed. The log has the cause." };
    const { status, type, message } = isRefusal ? error : failure;
    sendJson(response, status, { error: { message, type } });
  }
}
