export { createLoggerBackedRuntime, resolveRuntimeEnv } from "../host/logging.ts";
export * from "./runtime-env.ts";
