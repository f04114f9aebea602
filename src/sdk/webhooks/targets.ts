import type { IncomingMessage, ServerResponse } from "node:http";
import { Problem } from "../../core/errors.ts";
import type { Undo } from "../../core/scope.ts";
import { type Awaitable, lazy, memoize } from "../../core/values.ts";
import { currentLink } from "../../dialects/link.ts";
import type { Route } from "../../gateway/endpoints.ts";
import { beginWebhookRequestPipelineOrReject, refuse, type WebhookGuards } from "./guards.ts";

export const normalizeWebhookPath = (path: string): string => `/${path.trim().replace(/^\//, "").replace(/\/$/, "")}`;

export function normalizePluginHttpPath(path?: string | null, fallback?: string | null): string | null {
  const given = path?.trim() || fallback?.trim();
  return given ? given.replace(/^\/?/, "/") : null;
}

/** The path to serve: the one configured, else that of the public URL, else the default. */
export function resolveWebhookPath(options: {
  webhookPath?: string;
  webhookUrl?: string;
  defaultPath?: string | null;
}): string | null {
  if (options.webhookPath?.trim()) return normalizeWebhookPath(options.webhookPath);
  if (!options.webhookUrl?.trim()) return options.defaultPath ?? null;
  return URL.canParse(options.webhookUrl) ? normalizeWebhookPath(new URL(options.webhookUrl).pathname) : null;
}

export interface PluginRouteOptions extends Partial<Pick<Route, "auth" | "match">> {
  /** The gateway knows whose route it is. */
  pluginId?: string;
  accountId?: string;
  log?(message: string): void;
  path?: string | null;
  fallbackPath?: string | null;
  handler: Route["handle"];
  /** Takes the place of a route that this plugin registered at the same path. */
  replaceExisting?: boolean;
}

const routesOf = memoize((_load: object) => new Map<string, Undo>());

/** Serves a path on the gateway's port until the function that it returns is called. The handler checks callers. */
export function registerPluginHttpRoute(options: PluginRouteOptions): Undo {
  const { auth = "plugin", match = "exact", handler } = options;
  const link = currentLink();
  const path = normalizePluginHttpPath(options.path, options.fallbackPath);
  if (!path) throw new Problem("PLUGIN_INVALID", `Plugin "${link.plugin.id}" registered a webhook that has no path.`);
  const key = `${match} ${path}`;
  if (options.replaceExisting) routesOf(link).get(key)?.();
  const undo = link.add("route", { path, match, auth, handle: handler });
  routesOf(link).set(key, undo);
  return undo;
}

// Several accounts can share one path. Each is a target, and a request's credentials pick one of them.

type Targets<Target> = Map<string, Target[]>;

interface PathEvents<Target> {
  onFirstPathTarget?(added: { path: string; target: Target }): Undo | void;
  onLastPathTargetRemoved?(removed: { path: string }): void;
}

const undosOf = memoize((_targets: object) => new Map<string, Undo | void>());

export function registerWebhookTarget<Target extends { path: string }>(
  targetsByPath: Targets<Target>,
  given: Target,
  events: PathEvents<Target> = {},
): { target: Target; unregister: Undo } {
  const path = normalizeWebhookPath(given.path);
  const target = { ...given, path };
  const others = (): Target[] => (targetsByPath.get(path) ?? []).filter((other) => other !== target);
  if (others().length === 0) undosOf(targetsByPath).set(path, events.onFirstPathTarget?.({ path, target }));
  targetsByPath.set(path, [...others(), target]);
  const unregister = lazy((): void => {
    targetsByPath.set(path, others());
    if (others().length > 0) return;
    targetsByPath.delete(path);
    undosOf(targetsByPath).get(path)?.();
    events.onLastPathTargetRemoved?.({ path });
  });
  return { target, unregister };
}

export function registerWebhookTargetWithPluginRoute<Target extends { path: string }>(
  options: PathEvents<Target> & { targetsByPath: Targets<Target>; target: Target; route: PluginRouteOptions },
): { target: Target; unregister: Undo } {
  return registerWebhookTarget(options.targetsByPath, options.target, {
    ...options,
    onFirstPathTarget: ({ path }) => registerPluginHttpRoute({ replaceExisting: true, ...options.route, path }),
  });
}

interface Found<Target> {
  path: string;
  targets: Target[];
}

export function resolveWebhookTargets<Target>(
  req: IncomingMessage,
  targetsByPath: Targets<Target>,
): Found<Target> | null {
  const path = normalizeWebhookPath((req.url ?? "/").split("?", 1)[0] as string);
  const targets = targetsByPath.get(path);
  return targets?.length ? { path, targets } : null;
}

/** Finds a request's targets, guards it and handles it. Resolves to `false` if the path has no target. */
export async function withResolvedWebhookRequestPipeline<Target>(
  options: Omit<WebhookGuards, "inFlightKey"> & {
    targetsByPath: Targets<Target>;
    inFlightKey?: string | ((found: Found<Target> & { req: IncomingMessage }) => string);
    handle(found: Found<Target>): Awaitable<unknown>;
  },
): Promise<boolean> {
  const { req } = options;
  const found = resolveWebhookTargets(req, options.targetsByPath);
  if (!found) return false;
  const key = options.inFlightKey ?? `${found.path}:${req.socket?.remoteAddress}`;
  const inFlightKey = typeof key === "function" ? key({ ...found, req }) : key;
  const place = beginWebhookRequestPipelineOrReject({ ...options, inFlightKey });
  if (!place.ok) return true;
  try {
    await options.handle(found);
    return true;
  } finally {
    place.release();
  }
}

type Match<Target> = { kind: "none" | "ambiguous" } | { kind: "single"; target: Target };

export function resolveSingleWebhookTarget<Target>(
  targets: readonly Target[],
  isMatch: (target: Target, index: number) => boolean | undefined,
): Match<Target> {
  const matches = targets.filter(isMatch);
  if (matches.length === 1) return { kind: "single", target: matches[0] as Target };
  return { kind: matches.length === 0 ? "none" : "ambiguous" };
}

export async function resolveSingleWebhookTargetAsync<Target>(
  targets: readonly Target[],
  isMatch: (target: Target) => Awaitable<boolean>,
): Promise<Match<Target>> {
  const verdicts = await Promise.all(targets.map((target) => isMatch(target)));
  return resolveSingleWebhookTarget(targets, (_, index) => verdicts[index]);
}

interface TargetAuth<Target, Verdict> {
  targets: readonly Target[];
  res: ServerResponse;
  isMatch(target: Target): Verdict;
  unauthorizedStatusCode?: number;
  unauthorizedMessage?: string;
  ambiguousStatusCode?: number;
  ambiguousMessage?: string;
}

function orReject<Target>(match: Match<Target>, auth: TargetAuth<Target, unknown>): Target | null {
  if (match.kind === "single") return match.target;
  if (match.kind === "none")
    refuse(auth.res, auth.unauthorizedStatusCode ?? 401, auth.unauthorizedMessage ?? "unauthorized");
  else refuse(auth.res, auth.ambiguousStatusCode ?? 401, auth.ambiguousMessage ?? "ambiguous webhook target");
  return null;
}

/** The one target that accepts a request's credentials. On `null` the request has been answered. */
export const resolveWebhookTargetWithAuthOrRejectSync = <Target>(auth: TargetAuth<Target, boolean>): Target | null =>
  orReject(resolveSingleWebhookTarget(auth.targets, auth.isMatch), auth);

export const resolveWebhookTargetWithAuthOrReject = async <Target>(
  auth: TargetAuth<Target, Awaitable<boolean>>,
): Promise<Target | null> => orReject(await resolveSingleWebhookTargetAsync(auth.targets, auth.isMatch), auth);

/** Two paths that reach the same route have the same key. */
export const canonicalizeWebhookRouteKey = (path: string): string =>
  normalizeWebhookPath(path).toLowerCase().replaceAll(/\/+/g, "/");
