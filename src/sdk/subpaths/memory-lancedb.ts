export { definePluginEntry } from "../entry/plugin-entry.ts";
export { resolveStateDir } from "../files/places.ts";
