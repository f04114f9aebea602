import fc from "fast-check";
import { expect, test } from "vitest";
import { decode, encode, silence, tone } from "../../../test/voice/support/speech.ts";
import { framesOf, fromMuLaw, toMuLaw } from "./audio.ts";
import { VoiceDetector } from "./voice-detector.ts";

const overThePhone = (samples, sampleRate) =>
  decode(Buffer.concat([...framesOf({ samples: Buffer.from(samples.buffer), sampleRate })]));

test("mu-law agrees with G.711's table, and clips what is too loud", () => {
  const bytes = Uint8Array.from({ length: 256 }, (_, byte) => byte);
  expect(Int16Array.from(bytes, fromMuLaw)).toEqual(decode(bytes));
  expect(decode(Array.from(decode(bytes), toMuLaw))).toEqual(decode(bytes));
  expect([toMuLaw(40_000), toMuLaw(-32_768)]).toEqual([0x80, 0]);
});

test.each([8000, 16_000, 22_050, 24_000, 44_100])("a tone at a rate of %i keeps its pitch and level", (sampleRate) => {
  const [arrived, expected] = [overThePhone(tone(200, sampleRate, 1000), sampleRate), tone(200, 8000, 1000)];
  expect(arrived).toHaveLength(expected.length);
  const errors = Array.from(expected, (sample, at) => Math.abs(sample - arrived[at])).slice(20, -20);
  expect(Math.max(...errors)).toBeLessThan(250);
});

test("what the phone cannot carry is removed, and does not fold back", () => {
  expect(Math.max(...overThePhone(tone(200, 24_000, 5000), 24_000).slice(20, -20))).toBeLessThan(50);
});

test("utterances are the same however the audio is cut up, and a click is none", () => {
  const [word, click] = [encode(tone(300, 8000)), encode(tone(40, 8000))];
  const audio = Buffer.concat([click, silence(600), word, silence(200), word, silence(600), word, silence(600)]);
  const property = fc.property(fc.integer({ min: 1, max: 2000 }), (size) => {
    const lengthsMs = [];
    const onEnd = (utterance) => lengthsMs.push(utterance.length / 8);
    const detector = new VoiceDetector({ threshold: 0.5, silenceMs: 500, onStart() {}, onEnd });
    for (let at = 0; at < audio.length; at += size) detector.push(audio.subarray(at, at + size));
    expect(lengthsMs).toEqual([300 + 800 + 500, 100 + 300 + 500]);
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});
