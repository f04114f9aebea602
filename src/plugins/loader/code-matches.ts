import jsTokens from "js-tokens";

const TEXT_TOKEN = /String|Template|Comment|RegularExpression/;

/** The matches of a global `pattern` that begin in code, and not in a string, template, comment or regular expression. */
export function* matchesInCode(source: string, pattern: RegExp): Generator<RegExpExecArray> {
  // Only as much is tokenised as the matches need, which for most files is nothing.
  const tokens = jsTokens(source)[Symbol.iterator]();
  let [end, type] = [0, ""];
  for (const match of source.matchAll(pattern)) {
    while (end <= match.index) {
      const token = tokens.next().value;
      [end, type] = [end + token.value.length, token.type];
    }
    if (!TEXT_TOKEN.test(type)) yield match;
  }
}

export function replaceInCode(source: string, pattern: RegExp, replace: (match: RegExpExecArray) => string): string {
  let [result, done] = ["", 0];
  for (const match of matchesInCode(source, pattern)) {
    result += source.slice(done, match.index) + replace(match);
    done = match.index + match[0].length;
  }
  return result + source.slice(done);
}
