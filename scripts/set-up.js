// Makes a checkout ready to run: installs what is missing and rebuilds what is out of date.
import { readdirSync, statSync } from "node:fs";
import path from "node:path";
import { install, run } from "./npm.js";

const BUILD_INPUTS = ["src", "dashboard", "extensions", "scripts", "rolldown.config.ts", "package-lock.json"];
const SDK_PACKAGE = "dist/sdk/package.json";

const modified = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function lastModified(input) {
  const inside = statSync(input).isDirectory() ? readdirSync(input, { recursive: true }) : [];
  return Math.max(modified(input), ...inside.map((file) => modified(path.join(input, file))));
}

// A build removes the SDK's types. Tests need them, and so does any plugin that was linked to them before.
const wantsTypes = process.argv.includes("--types") || modified(SDK_PACKAGE) > 0;

if (modified("node_modules/.package-lock.json") < modified("package-lock.json")) install();
if (modified("dist/cli.cjs") < Math.max(...BUILD_INPUTS.map(lastModified))) run("npm run --silent build");
if (wantsTypes && !modified(SDK_PACKAGE)) run("npm run --silent build:types");
