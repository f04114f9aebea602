export * from "../providers/entry.ts";
export type * from "../providers/types.ts";
