const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]+/gu;
const MOST_TERMS = 32;

/** Words that nearly every note has: they tell nothing, and ranking all their matches is slow. */
const FILLERS = new Set(
  `a about an and are as at be by did do does for from had has have how i in is it me my of on or our s that the their
  they this to was we were what when where which who why with you your`.split(/\s+/),
);

/** The text as the index takes it. Scripts that are written without spaces become letters and overlapping pairs. */
export function spaced(text: string, { pairsOnly = false } = {}): string {
  return text.normalize("NFKC").replaceAll(UNSPACED, (run) => {
    const letters = [...run];
    const pairs = letters.slice(1).map((letter, at) => letters[at] + letter);
    return ` ${(pairsOnly && pairs.length > 0 ? pairs : [...letters, ...pairs]).join(" ")} `;
  });
}

/** A full-text query for any of the words. Each is quoted, so nothing that a person types is an operator. */
export function anyWordOf(query: string): string {
  const words = [
    ...new Set(
      spaced(query, { pairsOnly: true })
        .toLowerCase()
        .match(/[\p{L}\p{N}\p{M}]+/gu),
    ),
  ];
  const telling = words.filter((word) => !FILLERS.has(word));
  return (telling.length > 0 ? telling : words)
    .slice(0, MOST_TERMS)
    .map((word) => `"${word}"`)
    .join(" OR ");
}
