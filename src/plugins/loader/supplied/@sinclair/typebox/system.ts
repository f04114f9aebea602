export * from "@sinclair/typebox/system";
