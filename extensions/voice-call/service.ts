import type { OpenClawPluginApi } from "openclaw/plugin-sdk/plugin-entry";
import { type Fields, Problem } from "openclaw/plugin-sdk/plugin-kit";
import type { Method } from "./actions.ts";
import { CallStore } from "./calls/store.ts";
import { Switchboard } from "./calls/switchboard.ts";
import { mock } from "./carriers/mock.ts";
import { plivo } from "./carriers/plivo.ts";
import { telnyx } from "./carriers/telnyx.ts";
import { twilio } from "./carriers/twilio.ts";
import { listen } from "./listener/server.ts";
import { HANDLERS } from "./methods.ts";
import { caveatsOf, missingSetting, SETTINGS_PATH, settingsOf } from "./settings.ts";

export interface Service {
  act(method: Method, params: Fields, signal?: AbortSignal): Promise<Fields>;
  stop(): Promise<void>;
}

export async function startService(api: OpenClawPluginApi): Promise<Service> {
  const settings = settingsOf(api.pluginConfig);
  const { provider } = settings;
  if (!settings.enabled) throw new Problem("NOT_CONFIGURED", `${SETTINGS_PATH}.enabled is false.`);
  if (!provider) throw missingSetting("provider", " to twilio, telnyx, plivo or mock");
  for (const caveat of caveatsOf(settings)) api.logger.warn(caveat);

  const carrier =
    provider === "mock" ? mock((event) => switchboard.receive(event)) : { twilio, telnyx, plivo }[provider](settings);
  const switchboard: Switchboard = new Switchboard({ api, settings, carrier, store: new CallStore(api.logger) });
  // A webhook must find the calls that were in progress, so they are taken up before the port opens.
  await switchboard.resume();
  const closeListener = await listen(switchboard).catch(async (error: unknown) => {
    await switchboard.suspend();
    throw error;
  });
  return {
    act: (method, params, signal) => HANDLERS[method](switchboard, params, signal),
    async stop() {
      await Promise.all([switchboard.suspend(), closeListener()]);
    },
  };
}
