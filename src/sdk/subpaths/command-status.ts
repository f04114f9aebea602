export {
  buildCommandsMessage,
  buildCommandsMessage as buildHelpMessage,
  buildCommandsMessagePaginated,
} from "../channels/command-list.ts";
