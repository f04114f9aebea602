import { detailsOf, isProblem, Problem } from "../core/errors.ts";
import type { Entry } from "../core/registry.ts";
import { type Fields, memoize } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import type { MethodCall } from "./endpoints.ts";

/** For plugins' methods. The gateway's own have the deadlines of their work. */
const METHOD_TIMEOUT_MS = 5 * 60_000;

export const methodsOf = memoize((entries: readonly Entry<"method">[]) => {
  const byName = new Map<string, Entry<"method">>();
  for (const entry of entries) if (!byName.has(entry.item.name)) byName.set(entry.item.name, entry);
  return byName;
});

export async function callMethod(host: Host, name: string, params: Fields, call: MethodCall): Promise<unknown> {
  const entry = methodsOf(host.registry.list("method")).get(name);
  if (!entry) throw new Problem("NOT_FOUND", `unknown method: ${name}`);
  const { item: method, scope } = entry;
  const timeoutMs = method.timeoutMs ?? (scope.isCore ? Number.POSITIVE_INFINITY : METHOD_TIMEOUT_MS);
  try {
    return await scope.call(`method ${name}`, timeoutMs, () => method.handle(params, call));
  } catch (error) {
    if (!isProblem(error)) scope.log.error(`The method ${name} failed: ${detailsOf(error)}`);
    throw error;
  }
}
