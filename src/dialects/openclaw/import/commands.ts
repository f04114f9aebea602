import path from "node:path";
import { listAgents } from "../../../agent/agents.ts";
import { parseDocument } from "../../../config/document.ts";
import type { KeyPath } from "../../../config/key-path.ts";
import { type Fields, listOf, valueAt } from "../../../core/values.ts";
import { execSettingsOf } from "../../../exec/settings.ts";
import type { Plan } from "./plan.ts";
import { readJson } from "./source.ts";

/** From the most lenient to the strictest. */
const LEVELS = { security: ["full", "allowlist", "deny"], ask: ["off", "on-miss", "always"] };

/** One program, or the programs in one folder. */
const PLAIN_PATTERN = /^([\w.+@-]+|~?(\/[\w~.+@-]+)+(\/\*)?)$/;

/** OpenClaw keeps a second policy for commands outside the config, and goes by the stricter of the two. */
export function planCommandRules(plan: Plan): void {
  const { dir, tables, config } = plan.source;
  const [row] = tables.rows("exec_approvals_config");
  const stored = row
    ? parseDocument(String(row.raw_json), "The command approvals in OpenClaw's database")
    : readJson(path.join(dir, "exec-approvals.json"));
  const sectionOf = (id: string): Fields => (valueAt(stored, ["agents", id]) ?? {}) as Fields;
  const shared = patternsOf(plan, sectionOf("*"), "all agents");

  for (const { id } of listAgents(config)) {
    const current = execSettingsOf(config, id);
    const rules: Fields = { ...(valueAt(stored, ["defaults"]) as Fields), ...sectionOf("*"), ...sectionOf(id) };
    const set = (key: string, value: unknown): number =>
      plan.configChanges.push({ path: [...placeOf(plan, id), "tools", "exec", key], value });

    const added = [...shared, ...patternsOf(plan, sectionOf(id), `agent "${id}"`)];
    if (added.length > 0) set("allowlist", [...new Set([...current.allowlist, ...added])]);

    const [security, ask] = (["security", "ask"] as const).map((key) =>
      LEVELS[key].findLast((level) => level === rules[key] || level === current[key]),
    );
    if (security === current.security && ask === current.ask) continue;
    set("mode", undefined);
    set("security", security);
    set("ask", ask);
    plan.carry("commands", `the policy of agent "${id}"`, `security ${security}, ask ${ask}`);
  }
}

/** An agent's entry in the config, or the top of it when the only agent has none. */
function placeOf({ source: { config } }: Plan, agentId: string): KeyPath {
  const isIt = (id: unknown): boolean => String(id).toLowerCase() === agentId;
  const index = listOf(valueAt(config, ["agents", "list"])).findIndex((entry) => isIt(valueAt(entry, ["id"])));
  const key = Object.keys(valueAt(config, ["agents", "entries"]) ?? {}).find(isIt);
  if (index >= 0) return ["agents", "list", index];
  return key ? ["agents", "entries", key] : [];
}

function patternsOf(plan: Plan, section: Fields, whose: string): string[] {
  return listOf(section.allowlist).flatMap((entry) => {
    const pattern = plan.relocation.rewrite(String(valueAt(entry, ["pattern"]) ?? entry));
    if (PLAIN_PATTERN.test(pattern) && !valueAt(entry, ["argPattern"])) {
      plan.carry("commands", pattern, `allowed for ${whose}`);
      return [pattern];
    }
    plan.leave("commands", pattern, "tools.exec.allowlist has no such patterns, so it will be asked about.");
    return [];
  });
}
