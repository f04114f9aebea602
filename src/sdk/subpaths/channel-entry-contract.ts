export {
  defineBundledChannelEntry,
  defineBundledChannelSetupEntry,
  loadBundledEntryExportSync,
} from "../entry/bundled-entry.ts";
export type { OpenClawPluginApi } from "../entry/plugin-entry.ts";
