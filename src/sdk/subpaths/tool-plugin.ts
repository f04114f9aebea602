export * from "../entry/tool-plugin.ts";
