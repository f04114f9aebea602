import { workspaceDirOf } from "../../agent/agents.ts";
import { messageOf, Problem } from "../../core/errors.ts";
import type { Undo } from "../../core/scope.ts";
import { valueAt } from "../../core/values.ts";
import type { Route } from "../../gateway/endpoints.ts";
import { parseJson, readBody } from "../../gateway/http.ts";
import type { PluginLink } from "../link.ts";
import type {
  GatewayRequestHandlerOptions,
  OpenClawPluginHttpRouteParams,
  OpenClawPluginService,
  OpenClawPluginServiceContext,
} from "./api-types.ts";
import { demand } from "./misuse.ts";

const PARSED_BODY_LIMIT_BYTES = 1024 * 1024;

/** Plugins whose routes expect `req.body` and `req.rawBody` to be there already. The others get the bare stream. */
export const wantParsedBodies = new WeakSet<PluginLink>();

export function addRoute(link: PluginLink, route: OpenClawPluginHttpRouteParams): Undo {
  demand(route?.path && typeof route.handler === "function", "api.registerHttpRoute needs a path and a handler");
  const { auth = "gateway", match = "exact" } = route;
  demand(auth === "gateway" || auth === "plugin", `The route ${route.path} needs an auth of "gateway" or "plugin"`);
  const handle: Route["handle"] = async (request, response) => {
    if (wantParsedBodies.has(link) && !("rawBody" in request)) {
      const rawBody = await readBody(request, PARSED_BODY_LIMIT_BYTES);
      const isJson = rawBody.length > 0 && /json/i.test(request.headers["content-type"] ?? "");
      Object.assign(request, { rawBody, body: isJson ? parseJson(rawBody) : undefined });
    }
    return (await route.handler(request, response)) !== false;
  };
  return link.add("route", { path: route.path.replace(/^\/?/, "/"), auth, match, handle });
}

export function addHttpHandler(link: PluginLink, handler: Route["handle"]): void {
  demand(typeof handler === "function", "api.registerHttpHandler needs a function");
  const handle: Route["handle"] = async (request, response) => Boolean(await handler(request, response));
  link.add("route", { path: "/", match: "prefix", auth: "plugin", handle });
}

export function addMethod(
  link: PluginLink,
  name: string,
  handler: (options: GatewayRequestHandlerOptions) => unknown,
): void {
  demand(name && typeof handler === "function", "api.registerGatewayMethod needs a name and a handler");
  link.add("method", {
    name,
    handle: (params, { id, client }) =>
      new Promise((resolve, reject) => {
        const respond: GatewayRequestHandlerOptions["respond"] = (ok, payload, error) => {
          if (ok) return resolve(payload);
          // Many plugins give the reason in the payload.
          const reason = error ?? valueAt(payload, ["error"]) ?? `${name} failed`;
          reject(Object.assign(new Problem("PLUGIN_FAILED", messageOf(reason)), { wireCode: error?.code, payload }));
        };
        const broadcast = (event: string, payload: unknown): void => void link.host.gateway.broadcast(event, payload);
        const req = { type: "req", id, method: name, params } as const;
        const answer = handler({ req, params, client, context: { logGateway: link.log, broadcast }, respond });
        Promise.resolve(answer).then((returned) => returned === undefined || resolve(returned), reject);
      }),
  });
}

export function addService(link: PluginLink, service: OpenClawPluginService): void {
  demand(service?.id && typeof service.start === "function", "api.registerService needs an id and a start function");
  const context = (): OpenClawPluginServiceContext => ({
    config: link.config(),
    workspaceDir: workspaceDirOf(link.paths, link.config()),
    stateDir: link.paths.stateDir,
    logger: link.log,
  });
  link.add("service", {
    id: service.id,
    start: async () => void (await service.start(context())),
    stop: async () => void (await service.stop?.(context())),
  });
}
