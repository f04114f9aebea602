// Speech both ways, from whichever providers own those capabilities.
import { Problem } from "openclaw/plugin-sdk/plugin-kit";
import type { Context } from "../calls/context.ts";
import { fromMuLaw, type Pcm, SAMPLE_RATE, wavOf } from "./audio.ts";

export async function synthesize(
  { api, settings }: Context,
  text: string,
  wishes: { timeoutMs?: number; signal?: AbortSignal },
): Promise<Pcm> {
  const speech = await api.runtime.tts.textToSpeechTelephony({ text, overrides: settings.tts, ...wishes });
  if (!speech.success) throw new Problem("UPSTREAM_FAILED", speech.error);
  const { audioBuffer, outputFormat, sampleRate = 0, provider } = speech;
  if (!Number.isInteger(sampleRate) || sampleRate < SAMPLE_RATE) {
    throw new Problem("UPSTREAM_FAILED", `The speech provider "${provider}" gave no sample rate of 8000 or more.`);
  }
  const isMuLaw = /u-?law/i.test(outputFormat);
  return { samples: isMuLaw ? Buffer.from(Int16Array.from(audioBuffer, fromMuLaw).buffer) : audioBuffer, sampleRate };
}

export async function transcribe({ api, settings }: Context, muLaw: Buffer, signal: AbortSignal): Promise<string> {
  const { streaming, stt } = settings;
  const { text = "" } = await api.runtime.mediaUnderstanding.transcribeAudio({
    buffer: wavOf(muLaw),
    mime: "audio/wav",
    // OpenClaw names this provider "openai-realtime".
    provider: streaming.sttProvider?.replace(/-realtime$/, "") ?? stt.provider,
    model: streaming.sttModel ?? stt.model,
    signal,
  });
  return text;
}
