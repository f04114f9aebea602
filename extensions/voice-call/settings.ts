import { type Fields, Problem } from "openclaw/plugin-sdk/plugin-kit";
import type { Mode } from "./calls/call.ts";

export const SETTINGS_PATH = "plugins.entries.voice-call.config";

/** The plugin's config, once the manifest's schema has checked it and filled in the defaults. */
export interface Settings {
  enabled: boolean;
  provider?: "twilio" | "telnyx" | "plivo" | "mock";
  fromNumber?: string;
  toNumber?: string;
  twilio: { accountSid?: string; authToken?: string; baseUrl: string };
  telnyx: { apiKey?: string; connectionId?: string; publicKey?: string; baseUrl: string };
  plivo: { authId?: string; authToken?: string; baseUrl: string };
  publicUrl?: string;
  serve: { port: number; bind: string; path: string };
  webhookSecurity: { allowedHosts: string[]; trustForwardingHeaders: boolean; trustedProxyIPs: string[] };
  skipSignatureVerification: boolean;
  outbound: { defaultMode: Mode; notifyHangupDelaySec: number };
  inboundPolicy: "disabled" | "allowlist" | "pairing" | "open";
  allowFrom: string[];
  inboundGreeting: string;
  language: string;
  responseModel?: string;
  responseSystemPrompt?: string;
  responseTimeoutMs: number;
  responseTools: boolean;
  maxConcurrentCalls: number;
  maxDurationSeconds: number;
  staleCallReaperSeconds: number;
  ringTimeoutMs: number;
  transcriptTimeoutMs: number;
  silenceTimeoutMs: number;
  streaming: {
    enabled: boolean;
    streamPath: string;
    sttProvider?: string;
    sttModel?: string;
    silenceDurationMs?: number;
    vadThreshold: number;
    preStartTimeoutMs: number;
    maxPendingConnections: number;
    maxPendingConnectionsPerIp: number;
    maxConnections: number;
    openaiApiKey?: string;
  };
  stt: { provider?: string; model?: string };
  tts?: Fields;
  tunnel?: { provider?: string };
  tailscale?: { mode?: string };
  store?: string;
}

export function settingsOf(pluginConfig: Fields): Settings {
  const settings = pluginConfig as unknown as Settings;
  if (!settings.publicUrl) return settings;
  if (!URL.canParse(settings.publicUrl)) throw new Problem("CONFIG_INVALID", `${SETTINGS_PATH}.publicUrl is no URL.`);
  // A tunnel shows its address without a path, and that is what people paste.
  return {
    ...settings,
    publicUrl: settings.publicUrl.replace(/^(\w+:\/\/[^/]+)\/?$/, (_, origin) => origin + settings.serve.path),
  };
}

export function missingSetting(key: string, otherwise = ""): Problem {
  return new Problem("NOT_CONFIGURED", `Voice calls need the setting ${key}`, {
    fix: `Set ${SETTINGS_PATH}.${key}${otherwise}.`,
  });
}

/** One of a carrier's credentials: `twilio.authToken`, or else the variable `TWILIO_AUTH_TOKEN`. */
export function credential<Name extends "twilio" | "telnyx" | "plivo">(
  settings: Settings,
  carrier: Name,
  key: keyof Settings[Name] & string,
): string {
  const variable = `${carrier}_${key.replace(/[A-Z]/g, "_$&")}`.toUpperCase();
  const value = String(settings[carrier][key] ?? process.env[variable] ?? "").trim();
  if (!value) throw missingSetting(`${carrier}.${key}`, `, or export ${variable}`);
  return value;
}

/** The settings that do not do what their writer may expect. */
export function caveatsOf(settings: Settings): string[] {
  const { tunnel, tailscale, streaming, inboundPolicy, allowFrom } = settings;
  const caveats = [
    (tunnel?.provider ?? "none") !== "none" && "tunnel starts nothing. Run the tunnel yourself, and set publicUrl.",
    (tailscale?.mode ?? "off") !== "off" && 'tailscale starts nothing. Run "pulseclaw voicecall expose" once.',
    settings.store && "store is not used. Calls are kept in the gateway's own store.",
    streaming.openaiApiKey && "streaming.openaiApiKey is not used. The owner of tools.media.audio transcribes calls.",
    settings.tts && !streaming.enabled && "tts needs streaming.enabled. Without it the carrier's own voice speaks.",
    streaming.enabled && settings.provider === "mock" && "streaming has no effect on the mock carrier.",
    inboundPolicy === "pairing" && 'inboundPolicy "pairing" works as "allowlist". A caller cannot pair.',
    inboundPolicy === "allowlist" && allowFrom.length === 0 && "allowFrom is empty, so no call is answered.",
    inboundPolicy === "disabled" && allowFrom.length > 0 && 'allowFrom needs inboundPolicy "allowlist".',
    settings.skipSignatureVerification && "skipSignatureVerification lets any program on this machine fake a call.",
  ];
  return caveats.filter((caveat) => typeof caveat === "string");
}
