export {
  type ChannelDirectoryEntry,
  createChannelDirectoryAdapter,
  createEmptyChannelDirectoryAdapter,
  createRuntimeDirectoryLiveAdapter,
  emptyChannelDirectoryList,
  nullChannelDirectorySelf,
  resolveDirectoryAllowlistEntries,
} from "../accounts/directory.ts";
export * from "./directory-config-runtime.ts";
