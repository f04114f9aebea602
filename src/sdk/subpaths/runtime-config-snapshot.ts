export { getRuntimeConfigSourceSnapshot } from "../channels/unused-features.ts";
export {
  createRuntimeConfigReader,
  loadConfig as getRuntimeConfig,
  loadConfig as getRuntimeConfigSnapshot,
} from "../host/config.ts";
