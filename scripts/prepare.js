// Builds the package for npm: after an install in a checkout, before it is packed, and when it is installed from git.
import { existsSync } from "node:fs";
import { install, run } from "./npm.js";

const { npm_config_global, npm_config_install_links, _PACOTE_NO_PREPARE_: isGitClone } = process.env;

// npm passes --global on to the install that it runs in its clone. That one then brings no development dependencies,
// and leaves a link to the clone, which is about to be deleted, where the package should be.
if (isGitClone && npm_config_global && !npm_config_install_links) {
  console.error("To install Pulseclaw from git, add a flag: npm install --global --install-links URL");
  process.exit(1);
}
if (!existsSync("node_modules/rolldown")) install();
run("npm run --silent build && npm run --silent build:types");
