import { Problem } from "../core/errors.ts";
import { entriesOf } from "../core/registry.ts";
import type { CallStats } from "../core/scope.ts";
import type { OwnProcess } from "./isolation/confinement.ts";
import type { PluginStanding } from "./manager.ts";
import type { PluginPackage } from "./package.ts";
import type { PluginPlan } from "./plan.ts";

/** A plugin as `plugins list` shows it. */
export interface PluginRecord
  extends Pick<PluginPackage, "id" | "name" | "version" | "description" | "format" | "origin" | "rootDir" | "kinds"> {
  source?: string;
  enabled: boolean;
  status: PluginPlan["status"];
  error?: string;
  disabledReason?: string;
  /** Absent means trusted. */
  permissions?: string[];
  bundleFormat?: string;
  bundleCapabilities?: string[];
  bundleNotRun?: string[];
  /** Absent for a plugin that runs in the gateway's own process. */
  isolation?: OwnProcess;
  warnings: string[];
  loadMs?: number;
  stats?: CallStats;
}

export const statusOf = ({ plan, running, failure }: PluginStanding): PluginRecord["status"] =>
  running ? "loaded" : failure ? "error" : plan.status;

/** From a plan alone, it tells what a gateway would do. With a load or a failure, it tells what happened. */
export function recordOf(standing: PluginStanding): PluginRecord {
  const { plan, running, failure } = standing;
  const { id, name, version, description, format, origin, rootDir, kinds, entryFiles, bundle } = plan.plugin;
  const { permissions } = plan.confinement ?? {};
  const [own] = running?.scopes.flatMap((scope) => entriesOf(scope, "ownProcess")) ?? [];
  const status = statusOf(standing);
  const warnings = running?.scopes.flatMap((scope) => [...scope.warnings]) ?? [];
  if (running && failure) warnings.unshift(`The last change failed, so it runs on as it was: ${failure}`);
  return {
    ...{ id, name, version, description, format, origin, rootDir, kinds, permissions },
    ...(bundle && {
      bundleFormat: bundle.format,
      bundleCapabilities: bundle.capabilities,
      bundleNotRun: bundle.notRun,
    }),
    isolation: plan.confinement && { ...own?.item },
    source: entryFiles[0],
    enabled: status !== "disabled",
    status,
    error: status === "error" ? (failure ?? plan.reason) : undefined,
    disabledReason: status === "disabled" ? plan.reason : undefined,
    warnings: [...new Set(warnings)],
    loadMs: running?.loadMs,
    stats: running?.scopes.map(({ stats }) => stats).reduce(addStats, { calls: 0, errors: 0, totalMs: 0 }),
  };
}

const addStats = (a: CallStats, b: CallStats): CallStats => ({
  calls: a.calls + b.calls,
  errors: a.errors + b.errors,
  totalMs: a.totalMs + b.totalMs,
  lastError: b.lastError ?? a.lastError,
});

export function unknownPlugin(id: string): Problem {
  return new Problem("NOT_FOUND", `There is no plugin "${id}"`, { fix: 'See "pulseclaw plugins list".' });
}
