import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import packageJson from "../../../package.json" with { type: "json" };
import { Problem } from "../../core/errors.ts";
import { statOf } from "../../core/files.ts";
import { readPackageJson } from "../install/package-json.ts";
import { npm } from "../install/programs.ts";
import { PRODUCT_DIR, sdkDependencies } from "./sdk-package.ts";

const TOOLS = ["@sinclair/typebox", "@types/node", "typescript", "vitest"] as const;
/** It becomes part of a package's name, a tool's name and a variable's. */
const NEW_ID = /^[a-z][a-z0-9]*(?:-[a-z0-9]+)*$/;
const LONGEST_ID = 48;
const OF_A_NEW_REPOSITORY = ["README.md", ".gitignore"];

export interface Scaffold {
  id: string;
  kind: string;
  dir: string;
  files: string[];
  /** What the folder had already, and keeps. */
  kept: string[];
}

/** Writes a new plugin from `templates/KIND`. It never replaces a file. */
export async function scaffoldPlugin(dir: string, options: { kind: string; id?: string }): Promise<Scaffold> {
  const {
    kind,
    id = path
      .basename(dir)
      .toLowerCase()
      .replaceAll(/[\s_.]+/g, "-"),
  } = options;
  if (!NEW_ID.test(id) || id.length > LONGEST_ID) {
    throw new Problem("BAD_INPUT", `"${id}" cannot be a new plugin's id`, {
      fix: `Give one with --id: up to ${LONGEST_ID} small letters, digits and dashes, starting with a letter.`,
    });
  }
  if (statOf(dir)?.isDirectory() === false) throw new Problem("CONFLICT", `${dir} is a file, not a folder.`);
  const contents: Record<string, string> = {
    ...filledTemplate("common", id),
    ...filledTemplate(kind, id),
    "package.json": await packageJsonFor(id),
    // npm leaves a file of this name out of a package, so it cannot be among the templates.
    ".gitignore": "node_modules\ncoverage\n*.tgz\n.env\n",
  };
  const present = Object.keys(contents).filter((name) => statOf(path.join(dir, name)));
  const taken = present.filter((name) => !OF_A_NEW_REPOSITORY.includes(name));
  if (taken.length > 0) {
    throw new Problem("CONFLICT", `${dir} already has ${taken.join(", ")}`, {
      fix: 'Name a new folder. To give a plugin that exists the SDK, run "pulseclaw plugins link-sdk".',
    });
  }
  mkdirSync(dir, { recursive: true });
  const missing = Object.entries(contents).filter(([name]) => !present.includes(name));
  for (const [name, text] of missing) writeFileSync(path.join(dir, name), text, { flag: "wx" });
  return { id, kind, dir, files: missing.map(([name]) => name).sort(), kept: present };
}

/** Points a plugin's development dependencies at this Pulseclaw's SDK. */
export async function linkSdk(dir: string): Promise<Record<string, string>> {
  if (!statOf(path.join(dir, "package.json"))) {
    throw new Problem("NOT_FOUND", `${dir} has no package.json`, { fix: 'Make one with "npm init".' });
  }
  const links = await sdkDependencies();
  const { dependencies } = readPackageJson(dir);
  const names = Object.keys(links).filter((name) => name in dependencies);
  if (names.length > 0) {
    throw new Problem("CONFLICT", `${dir}/package.json has ${names.join(" and ")} under "dependencies"`, {
      fix: "Remove that first: the gateway supplies the SDK.",
    });
  }
  const settings = Object.entries(links).map(([name, link]) => `devDependencies.${name}=${link}`);
  await npm(["pkg", "set", ...settings], dir, "Changing package.json", {});
  return links;
}

function filledTemplate(name: string, id: string): Record<string, string> {
  const words = id.split("-");
  const spellings: Record<string, string> = {
    "my-plugin": id,
    my_plugin: words.join("_"),
    MY_PLUGIN: words.join("_").toUpperCase(),
    "My Plugin": words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join(" "),
  };
  const folder = path.join(PRODUCT_DIR, "templates", name);
  const filled = (file: string): string =>
    readFileSync(path.join(folder, file), "utf8").replaceAll(/my[-_ ]plugin/gi, (found) => spellings[found] ?? found);
  return Object.fromEntries(readdirSync(folder).map((file) => [file, filled(file)]));
}

async function packageJsonFor(id: string): Promise<string> {
  const tools = Object.fromEntries(TOOLS.map((name) => [name, packageJson.devDependencies[name]]));
  const fields = {
    name: id,
    version: "0.1.0",
    type: "module",
    files: ["**/*.ts", "!**/*.test.ts", "!vitest.config.ts", "openclaw.plugin.json"],
    openclaw: { extensions: ["./index.ts"] },
    scripts: { test: "vitest run", check: "tsc" },
    devDependencies: { ...(await sdkDependencies()), ...tools },
  };
  return `${JSON.stringify(fields, null, 2)}\n`;
}
