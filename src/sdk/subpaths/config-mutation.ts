export { mutateConfigFile, replaceConfigFile } from "../host/members.ts";
