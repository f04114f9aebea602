export * from "@sinclair/typebox/type";
