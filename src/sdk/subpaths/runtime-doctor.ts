export * from "./runtime-doctor-migrations.ts";
