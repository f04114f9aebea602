export type * from "../channels/contract.ts";
