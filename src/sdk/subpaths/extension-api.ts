export * from "../agent/members.ts";
