import { existsSync } from "node:fs";
import path from "node:path";
import { listAgents } from "../../../agent/agents.ts";
import { parseDocument, readText } from "../../../config/document.ts";
import { expandIncludes } from "../../../config/includes.ts";
import type { Config } from "../../../config/setting.ts";
import { Problem } from "../../../core/errors.ts";
import { isRecord, valueAt } from "../../../core/values.ts";
import { type Tables, withDatabases } from "./tables.ts";

/** OpenClaw has had three names. */
export const CONFIG_NAMES = ["openclaw.json", "clawdbot.json", "moltbot.json"];

/** An OpenClaw state folder. Nothing in it is ever opened for writing. */
export interface Source {
  dir: string;
  configFile: string;
  includedFiles: string[];
  /** With included files in place, and references as they are written. */
  config: Config;
  /** The shared database of newer versions. In a folder without one, every table is empty. */
  tables: Tables;
  tablesOf(database: string): Tables;
}

export function withSource<T>(dir: string, work: (source: Source) => T): T {
  const configFile = CONFIG_NAMES.map((name) => path.join(dir, name)).find(existsSync);
  if (!configFile) {
    throw new Problem("NOT_FOUND", `${dir} ${existsSync(dir) ? "holds no openclaw.json" : "does not exist"}`, {
      fix: "Name the state folder of your OpenClaw: pulseclaw import DIR",
    });
  }
  const { value: config, files: includedFiles } = expandIncludes(readJson(configFile), configFile);
  if (!isRecord(config)) throw new Problem("CONFIG_INVALID", `${configFile} must hold an object, between { and }.`);
  return withDatabases((tablesOf) => {
    const tables = tablesOf(path.join(dir, "state", "openclaw.sqlite"));
    return work({ dir, configFile, includedFiles, config, tables, tablesOf });
  });
}

/** A missing file is an empty object. */
export const readJson = (file: string): unknown => parseDocument(readText(file) ?? "{}", file);

/** One of the JSON documents that the shared database holds in place of a file. */
export function machineState({ tables }: Source, key: string): unknown {
  const row = tables.rows("config_machine_state").find((each) => each.state_key === key);
  return row && parseDocument(String(row.value_json), `${key} in OpenClaw's database`);
}

/** The workspaces that the config names, as they are written. */
export function workspacesOf({ config }: Source): string[] {
  const holders = [valueAt(config, ["agents", "defaults"]), ...listAgents(config).map(({ fields }) => fields)];
  return holders.map((fields) => valueAt(fields, ["workspace"])).filter((each) => typeof each === "string");
}
