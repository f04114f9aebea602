import type { OwnerCall, Speaker, Understander } from "../../../capabilities/providers.ts";
import { speechSettings, speechSettingsOf } from "../../../capabilities/settings.ts";
import { merge } from "../../../config/includes.ts";
import type { ProviderAccess, SpeechContext, SpeechProviderPlugin } from "../../../sdk/capabilities/types.ts";
import type { PluginLink } from "../../link.ts";
import { accessOf, asBuffer, namesOf } from "./access.ts";
import { understanderOf } from "./understanding.ts";

export function speakerOf(link: PluginLink, provider: SpeechProviderPlugin): Speaker {
  const names = namesOf("registerSpeechProvider", provider, "synthesize");

  async function contextOf({ timeoutMs = 60_000 }: Partial<OwnerCall> = {}): Promise<SpeechContext> {
    const cfg = link.config();
    const rawConfig = speechSettings(cfg);
    const own = provider.resolveConfig?.({ cfg, rawConfig, timeoutMs }) ?? speechSettingsOf(cfg, provider.id);
    const { access } = await accessOf(link, provider.id);
    const given = Object.entries(own).filter(([, value]) => value !== undefined);
    return {
      cfg,
      config: { ...cfg, ...rawConfig },
      providerConfig: { ...access, ...Object.fromEntries(given) },
      timeoutMs,
    };
  }

  return {
    ...names,
    isConfigured: async () => provider.isConfigured?.(await contextOf()) ?? true,
    async synthesize({ text, target, voice, model, overrides, ...call }) {
      const context = await contextOf(call);
      const own = speechSettingsOf({ tts: overrides }, provider.id);
      const request = {
        ...context,
        providerConfig: merge(context.providerConfig, own) as SpeechContext["providerConfig"],
        text,
        providerOverrides: { ...(voice && { voice, voiceId: voice }), ...(model && { model }) },
        signal: call.signal,
      };
      if (target !== "telephony") {
        const { audioBuffer, outputFormat, fileExtension, voiceCompatible } = await provider.synthesize({
          ...request,
          target,
        });
        return {
          audioBuffer: asBuffer(audioBuffer),
          outputFormat,
          fileExtension,
          voiceCompatible: voiceCompatible === true,
        };
      }
      if (!provider.synthesizeTelephony) throw new Error("It cannot speak on a phone call.");
      const { audioBuffer, outputFormat, sampleRate } = await provider.synthesizeTelephony(request);
      return {
        audioBuffer: asBuffer(audioBuffer),
        outputFormat,
        sampleRate,
        fileExtension: ".pcm",
        voiceCompatible: false,
      };
    },
    async listVoices(call) {
      const context = await contextOf(call);
      const { apiKey, baseUrl } = context.providerConfig;
      return provider.listVoices?.({ ...context, apiKey, baseUrl }) ?? (provider.voices ?? []).map((id) => ({ id }));
    },
  };
}

/** A speech provider that can also transcribe does so with the key and address of its speech settings. */
export function listenerOf(link: PluginLink, provider: SpeechProviderPlugin): Understander {
  return understanderOf(link, provider, "audio", async () => {
    const { access, isReady } = await accessOf(link, provider.id);
    const { apiKey = access.apiKey, baseUrl = access.baseUrl } = speechSettingsOf(
      link.config(),
      provider.id,
    ) as ProviderAccess;
    return { access: { ...access, apiKey, baseUrl }, isReady: isReady || Boolean(apiKey) };
  });
}
