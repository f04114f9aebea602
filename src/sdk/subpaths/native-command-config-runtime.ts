export {
  resolveNativeCommandsEnabled,
  resolveNativeCommandsEnabled as resolveNativeSkillsEnabled,
} from "../channels/command-list.ts";
