/** A quoted string with nothing to expand, or a run of characters that run nothing. */
const TEXT = /'([^']*)'|"([^"$`\\]*)"|([\w@%+=:,./~*?^\P{ASCII}-]+)/u;
const SEPARATOR = /(&&|\|\||[|;\n])/;
/** Blanks, and the redirections that only merge or drop output. */
const GAP = /[ \t]+(?:(?:2>&1|2?>\/dev\/null)(?![^ \t\n|;]))?/;
const TOKEN = new RegExp([TEXT, SEPARATOR, GAP].map(({ source }) => source).join("|"), "uy");

/**
 * The words of each simple command in a line of `sh`. Anything that could make the shell run or write something that
 * the words do not show (substitution, variables, redirection, grouping, escapes) gives `undefined`.
 */
export function splitCommands(line: string): string[][] | undefined {
  const commands: string[][] = [[]];
  let isInWord = false;
  TOKEN.lastIndex = 0;
  while (TOKEN.lastIndex < line.length) {
    const match = TOKEN.exec(line);
    if (!match) return undefined;
    const [, singleQuoted, doubleQuoted, bare, separator] = match;
    const text = singleQuoted ?? doubleQuoted ?? bare;
    const words = commands.at(-1) as string[];
    if (text !== undefined) words.push(isInWord ? words.pop() + text : text);
    if (separator) commands.push([]);
    isInWord = text !== undefined;
  }
  return commands.filter((words) => words.length > 0);
}
