import type { OpenClawPluginApi } from "openclaw/plugin-sdk/plugin-entry";
import type { Carrier } from "../carriers/carrier.ts";
import type { Settings } from "../settings.ts";
import type { CallStore } from "./store.ts";

/** What every part of a running service works with. */
export interface Context {
  api: OpenClawPluginApi;
  settings: Settings;
  carrier: Carrier;
  store: CallStore;
}
