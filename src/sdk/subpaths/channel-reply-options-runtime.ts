export * from "./channel-reply-pipeline.ts";
