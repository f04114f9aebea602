export {
  buildCommandTextFromArgs,
  findCommandByNativeName,
  mergeNativeCommandSpecs,
  parseCommandArgs,
  serializeCommandArgs,
} from "../channels/command-list.ts";
