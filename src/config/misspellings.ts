import leven from "leven";

/** Whether a key that nothing declares is likely to be a slip of the fingers for one that is known. */
export function isSlipFor(key: string, known: string): boolean {
  if (Math.abs(key.length - known.length) > 2) return false;
  const [written, meant] = [key.toLowerCase(), known.toLowerCase()];
  const isShuffled = written.length === meant.length && [...written].sort().join() === [...meant].sort().join();
  // A plural is often a setting of its own, and short words are all near each other.
  if (written === `${meant}s` || (meant.length <= 4 && !isShuffled)) return false;
  return leven(written, meant) <= (isShuffled || meant.length > 10 ? 2 : 1);
}
