import type { Command } from "commander";
import { defineListing } from "./plugins-list.ts";

export function define(plugins: Command): void {
  defineListing(plugins);
}
