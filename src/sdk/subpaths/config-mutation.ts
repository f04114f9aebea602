export { logConfigUpdated, mutateConfigFile, replaceConfigFile, updateConfig } from "../host/members.ts";
