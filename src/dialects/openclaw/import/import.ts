import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { findIneffective } from "../../../config/ineffective.ts";
import { formatPath } from "../../../config/key-path.ts";
import type { Paths } from "../../../config/paths.ts";
import { Problem } from "../../../core/errors.ts";
import { isInside, realPathOf } from "../../../core/files.ts";
import { valueAt } from "../../../core/values.ts";
import { SETTINGS } from "../../../host/settings.ts";
import { planCommandRules } from "./commands.ts";
import { planConfig } from "./config.ts";
import { planConversations } from "./conversations.ts";
import { planFiles } from "./files.ts";
import { planKeys } from "./keys.ts";
import { planOwners, planPairings } from "./people.ts";
import { type Item, Plan } from "./plan.ts";
import { planPluginState } from "./plugin-state.ts";
import { planPlugins } from "./plugins.ts";
import { Relocation } from "./relocation.ts";
import { planSecretStore } from "./secret-store.ts";
import { type Source, withSource } from "./source.ts";
import { DRAFT_PREFIX, writePlan } from "./write.ts";

export interface ImportOptions {
  dryRun?: boolean;
  /** Sets aside what the state folder holds, where otherwise the import is refused. */
  force?: boolean;
}

export interface ImportReport {
  from: string;
  to: string;
  dryRun: boolean;
  carried: Item[];
  left: Item[];
  notes: string[];
}

const ASIDE_PREFIX = "before-import-";

/** Makes Pulseclaw's state from a state folder of OpenClaw's, which is only read. */
export async function importState(from: string, target: Paths, options: ImportOptions): Promise<ImportReport> {
  const { dryRun = false, force } = options;
  const { stateDir } = target;
  checkPlaces(from, target);
  const plan = withSource(from, (source) => makePlan(source, target));

  const displaced = (existsSync(stateDir) ? readdirSync(stateDir) : []).filter(
    (name) => !name.startsWith(DRAFT_PREFIX) && !name.startsWith(ASIDE_PREFIX),
  );
  const asideDir = path.join(stateDir, ASIDE_PREFIX + new Date().toISOString().replaceAll(":", "-"));
  if (displaced.length > 0) {
    const what = `${stateDir} is not empty`;
    const fix = "--force moves what it holds into a folder inside it, and deletes nothing.";
    if (!force && !dryRun) throw new Problem("CONFLICT", what, { fix });
    plan.notes.unshift(dryRun ? `${what}. ${fix}` : `What ${stateDir} held before is now in ${asideDir}.`);
  }
  if (!dryRun) await writePlan(plan, target, displaced, asideDir);
  return { from, to: stateDir, dryRun, carried: plan.carried, left: plan.left, notes: plan.notes };
}

function checkPlaces(from: string, { stateDir, configFile }: Paths): void {
  const [source, target] = [realPathOf(from), realPathOf(stateDir)];
  if (isInside(source, target) || isInside(target, source)) {
    throw new Problem("REFUSED", `Pulseclaw's state folder, ${stateDir}, overlaps ${from}`, {
      fix: "Unset OPENCLAW_STATE_DIR, or set it to a folder of Pulseclaw's own.",
    });
  }
  if (path.dirname(configFile) !== stateDir) {
    throw new Problem("REFUSED", `An import writes only to ${stateDir}, and the config is ${configFile}`, {
      fix: "Unset OPENCLAW_CONFIG_PATH.",
    });
  }
}

function makePlan(source: Source, { stateDir, configFile }: Paths): Plan {
  const plan = new Plan(source, new Relocation(source, stateDir));
  planPlugins(plan);
  planPluginState(plan);
  planKeys(plan);
  planSecretStore(plan, stateDir);
  planPairings(plan);
  planOwners(plan);
  planCommandRules(plan);
  planConversations(plan);
  planConfig(plan, path.basename(configFile));
  planFiles(plan);

  const removed = plan.configChanges.filter(({ value }) => value === undefined).map((each) => formatPath(each.path));
  for (const { path: key, text } of findIneffective(source.config, SETTINGS)) {
    if (!removed.includes(formatPath(key))) plan.leave("config", formatPath(key), `It ${text}`);
  }
  if (valueAt(source.config, ["channels"]))
    plan.notes.push("Stop OpenClaw before you start Pulseclaw: they have the same port and the same chat accounts.");
  return plan;
}
