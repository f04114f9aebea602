import type { Command } from "commander";
import { defineAuthoring } from "./plugins-author.ts";
import { defineListing } from "./plugins-list.ts";
import { defineManaging } from "./plugins-manage.ts";
import { defineMarketplaces } from "./plugins-marketplace.ts";

export function define(plugins: Command): void {
  defineListing(plugins);
  defineManaging(plugins);
  defineMarketplaces(plugins);
  defineAuthoring(plugins);
}
