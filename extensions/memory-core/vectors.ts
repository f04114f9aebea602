export function unitVector(values: ArrayLike<number>): Float32Array {
  const vector = Float32Array.from(values);
  const length = Math.sqrt(dot(vector, vector)) || 1;
  return vector.map((value) => value / length);
}

export function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += (a[at] as number) * (b[at] ?? 0);
  return sum;
}

/** One bit for each dimension. Vectors that point the same way have mostly the same bits. */
export function signsOf(vector: Float32Array): Uint32Array {
  const signs = new Uint32Array(Math.ceil(vector.length / 32));
  for (let at = 0; at < vector.length; at++) {
    if ((vector[at] as number) > 0) signs[at >>> 5] = (signs[at >>> 5] as number) | (1 << (at & 31));
  }
  return signs;
}

function differingBits(a: Uint32Array, b: Uint32Array): number {
  let count = 0;
  for (let at = 0; at < a.length; at++) {
    let bits = (a[at] as number) ^ (b[at] ?? 0);
    bits -= (bits >>> 1) & 0x55555555;
    bits = (bits & 0x33333333) + ((bits >>> 2) & 0x33333333);
    count += Math.imul((bits + (bits >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
  }
  return count;
}

/** The ids of the `count` vectors that are likeliest to be near, found from their signs alone. */
export function shortlist(signsById: Map<number, Uint32Array>, query: Float32Array, count: number): number[] {
  const wanted = signsOf(query);
  const byDistance: number[][] = [];
  for (const [id, signs] of signsById) {
    const distance = differingBits(wanted, signs);
    byDistance[distance] ??= [];
    byDistance[distance].push(id);
  }
  return byDistance.flat().slice(0, count);
}
