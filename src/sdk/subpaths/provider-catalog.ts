export * from "../providers/catalog.ts";
export type * from "../providers/types.ts";
