export * from "../providers/streams.ts";
export type * from "../providers/types.ts";
