/** Doubles with each attempt, with some spread so that many who failed together do not return together. */
export function backoffMs(attempt: number, firstMs: number, longestMs: number): number {
  return Math.ceil(Math.min(firstMs * 2 ** attempt, longestMs) * (0.8 + Math.random() * 0.2));
}
