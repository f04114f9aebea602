export * from "@sinclair/typebox";
