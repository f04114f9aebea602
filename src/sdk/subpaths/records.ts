export * from "../records/records.ts";
