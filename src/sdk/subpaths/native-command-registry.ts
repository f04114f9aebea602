export {
  buildCommandTextFromArgs,
  findCommandByNativeName,
  listChatCommands,
  listNativeCommandSpecs,
  listNativeCommandSpecs as listNativeCommandSpecsForConfig,
  mergeNativeCommandSpecs,
  parseCommandArgs,
  serializeCommandArgs,
} from "../channels/command-list.ts";
