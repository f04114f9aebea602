// Telephone audio: G.711 mu-law at 8 kHz, in frames of 20 ms.

export const SAMPLE_RATE = 8000;
export const FRAME_MS = 20;
export const FRAME_BYTES = 160;

const BIAS = 0x84;
const LOUDEST = 32_635;
/** The top of the telephone band. Whatever is above 4 kHz would fold back into it as noise. */
const CUTOFF_HZ = 3600;
/** How far the filter reaches to each side, in output samples. */
const REACH = 12;

/** 16-bit little-endian mono samples. */
export interface Pcm {
  samples: Buffer;
  sampleRate: number;
}

export function toMuLaw(sample: number): number {
  const biased = Math.min(Math.abs(Math.round(sample)), LOUDEST) + BIAS;
  const exponent = 24 - Math.clz32(biased);
  return ~((sample < 0 ? 0x80 : 0) | (exponent << 4) | ((biased >> (exponent + 3)) & 0x0f)) & 0xff;
}

export function fromMuLaw(byte: number): number {
  const bits = ~byte;
  const magnitude = ((((bits & 0x0f) << 3) + BIAS) << ((bits >> 4) & 7)) - BIAS;
  return bits & 0x80 ? -magnitude : magnitude;
}

const filtersByRate = new Map<number, Float32Array[]>();

/** A windowed-sinc low-pass, for an output sample that lies `phase` 8000ths past an input sample. */
function filterFor(sampleRate: number, phase: number): Float32Array {
  const reach = Math.ceil((REACH * sampleRate) / SAMPLE_RATE);
  const taps = Float32Array.from({ length: 2 * reach }, (_, tap) => {
    const distance = tap - reach + 1 - phase / SAMPLE_RATE;
    const angle = (2 * Math.PI * CUTOFF_HZ * distance) / sampleRate;
    return (angle === 0 ? 1 : Math.sin(angle) / angle) * (1 + Math.cos((Math.PI * distance) / reach));
  });
  const gain = taps.reduce((sum, tap) => sum + tap);
  return taps.map((tap) => tap / gain);
}

function resampled(samples: Int16Array, sampleRate: number, index: number, byPhase: Float32Array[]): number {
  if (sampleRate === SAMPLE_RATE) return samples[index] ?? 0;
  const phase = (index * sampleRate) % SAMPLE_RATE;
  byPhase[phase] ??= filterFor(sampleRate, phase);
  const taps = byPhase[phase];
  const first = Math.floor((index * sampleRate) / SAMPLE_RATE) - taps.length / 2 + 1;
  const end = Math.min(taps.length, samples.length - first);
  let sum = 0;
  for (let tap = Math.max(0, -first); tap < end; tap++) sum += (taps[tap] as number) * (samples[first + tap] as number);
  return sum;
}

/** Converts a frame at a time, so that a long speech never holds up the frames of other calls. */
export function* framesOf({ samples: bytes, sampleRate }: Pcm): Generator<Buffer> {
  const samples = new Int16Array(new Uint8Array(bytes).buffer, 0, bytes.length >> 1);
  const byPhase = filtersByRate.get(sampleRate) ?? new Array<Float32Array>(SAMPLE_RATE);
  filtersByRate.set(sampleRate, byPhase);
  for (let start = 0; start * sampleRate < samples.length * SAMPLE_RATE; start += FRAME_BYTES) {
    const frame = Buffer.allocUnsafe(FRAME_BYTES);
    for (let at = 0; at < FRAME_BYTES; at++) frame[at] = toMuLaw(resampled(samples, sampleRate, start + at, byPhase));
    yield frame;
  }
}

/** A 16-bit WAV file, which every transcriber reads. */
export function wavOf(muLaw: Buffer): Buffer {
  const wav = Buffer.alloc(44 + muLaw.length * 2);
  wav.write("RIFF....WAVEfmt ");
  wav.writeUInt32LE(wav.length - 8, 4);
  wav.writeUInt32LE(16, 16); // The length of the format chunk
  wav.writeUInt16LE(1, 20); // PCM
  wav.writeUInt16LE(1, 22); // Channels
  wav.writeUInt32LE(SAMPLE_RATE, 24);
  wav.writeUInt32LE(SAMPLE_RATE * 2, 28); // Bytes a second
  wav.writeUInt16LE(2, 32); // Bytes a sample
  wav.writeUInt16LE(16, 34); // Bits a sample
  wav.write("data", 36);
  wav.writeUInt32LE(muLaw.length * 2, 40);
  for (let at = 0; at < muLaw.length; at++) wav.writeInt16LE(fromMuLaw(muLaw[at] as number), 44 + at * 2);
  return wav;
}
