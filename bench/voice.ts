// Streamed calls at once against a simulated Twilio, with audio both ways: how late the gateway's 20 ms frames are.
import { setTimeout as sleep } from "node:timers/promises";
import { FRAME_BYTES, FRAME_MS } from "../extensions/voice-call/media/audio.ts";
import { LEAD_MS } from "../extensions/voice-call/media/pace.ts";
import { startExchange } from "../test/voice/support/exchange.ts";
import { encode, silence, startSpeech, tone } from "../test/voice/support/speech.ts";
import { percentile, report, usageOf } from "./measure.ts";

const SPEECH_MS = 20_000;
const FRAME_COUNT = SPEECH_MS / FRAME_MS;

/** Each frame's arrival against its time to be sent. The call's most punctual frame fixes where that schedule starts. */
function latenessOf(frames: { at: number }[]): number[] {
  const offsets = frames.map(({ at }, index) => at - Math.max(0, index * FRAME_MS - LEAD_MS));
  const start = Math.min(...offsets);
  return offsets.map((offset) => offset - start);
}

async function measure(callCount: number): Promise<void> {
  const speech = await startSpeech();
  const opening = tone(SPEECH_MS, 24_000);
  speech.voice = () => opening;
  // Each person talks and pauses throughout, so that utterances are being found and transcribed as well.
  const chatter = Buffer.concat([encode(tone(2000, 8000)), silence(2000)]);
  const exchange = await startExchange("twilio", { streaming: { enabled: true } }, speech.config);
  try {
    for (let call = 0; call < callCount; call++) await exchange.dial("A long message");
    const { phones } = exchange.carrier;
    for (const phone of phones) await phone.pickUp();

    const [before, startedAt] = [usageOf(exchange.home.child.pid), performance.now()];
    for (let tick = 0; tick < FRAME_COUNT; tick++) {
      for (const [index, phone] of phones.entries()) {
        const at = ((tick + index * 4) * FRAME_BYTES) % chatter.length;
        phone.sendAudio(chatter.subarray(at, at + FRAME_BYTES));
      }
      await sleep(Math.max(0, startedAt + (tick + 1) * FRAME_MS - performance.now()));
    }
    const after = usageOf(exchange.home.child.pid);
    await sleep(1000);

    const lateness = phones.flatMap(({ frames }) => latenessOf(frames.slice(0, FRAME_COUNT)));
    const calls = callCount === 1 ? "1 call" : `${callCount} calls`;
    report(`${calls}: frames that never came`, callCount * FRAME_COUNT - lateness.length, "frames");
    report(`${calls}: frames too late to play`, lateness.filter((ms) => ms > LEAD_MS).length, "frames");
    report(`${calls}: lateness of a frame, median`, percentile(lateness, 0.5), "ms");
    report(`${calls}: lateness of a frame, p99`, percentile(lateness, 0.99), "ms");
    report(`${calls}: utterances transcribed`, speech.recordings.length, "utterances");
    report(`${calls}: the gateway's CPU`, ((after.cpuMs - before.cpuMs) / SPEECH_MS) * 100, "% of a core");
    report(`${calls}: the gateway's memory`, after.memoryMiB, "MiB");
  } finally {
    await exchange.dispose();
    speech.close();
  }
}

export default async function (): Promise<void> {
  for (const callCount of [1, 5, 50]) await measure(callCount);
}
