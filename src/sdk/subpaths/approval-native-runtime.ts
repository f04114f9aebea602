export * from "../approvals/targets.ts";
