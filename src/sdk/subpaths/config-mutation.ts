export { logConfigUpdated, mutateConfigFile, replaceConfigFile, updateConfig } from "../host/config.ts";
