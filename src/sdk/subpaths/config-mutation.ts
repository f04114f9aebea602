export { mutateConfigFile, replaceConfigFile, updateConfig } from "../host/members.ts";
