export {
  createRuntimeConfigReader,
  loadConfig as getRuntimeConfig,
  loadConfig as getRuntimeConfigSnapshot,
} from "../host/members.ts";
