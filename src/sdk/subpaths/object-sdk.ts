export * from "../entry/object-plugins.ts";
