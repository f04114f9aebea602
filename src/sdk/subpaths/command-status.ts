export { buildCommandsMessage, buildCommandsMessage as buildHelpMessage } from "../channels/command-list.ts";
