import path from "node:path";
import { Problem } from "openclaw/plugin-sdk/plugin-kit";
import { parseJson } from "./json.ts";

// Some programs take code as an argument or on their input. A value that is put there must stay data in their language.

/** How a value is spelled after the code `before`. Nothing, if no spelling is safe. */
type Spell = (value: string, before: string) => string | undefined;

export interface Code {
  program: string;
  /** `shell` is a shell that inherits no variables. */
  spell: Spell | "shell";
  /** The part of the code that earlier words hold. */
  lead: string;
}

interface Language {
  programs: RegExp;
  /** The option before its code. */
  option: RegExp;
  /** Set if its first operand is code too, to the options that take other words. */
  valued?: RegExp;
  spell: Code["spell"];
}

const ONE_WORD = /^(\w*|-?\d+(\.\d+)?)$/;
const stringsAndComments = (comment: string): RegExp =>
  new RegExp(String.raw`(\w*)('''|"""|['"\x60])(?:\\.|(?!\2).)*(\2)?|(?:${comment})[^\n]*`, "gs");

/** The string that is still open at the end of some code, by the letters and quote that opened it. */
function openStringIn(code: string, tokens: RegExp): string | undefined {
  const [, prefix, quote, closer] = [...code.matchAll(tokens)].at(-1) ?? [];
  return quote && !closer ? prefix + quote : undefined;
}

/** Leaves nothing but letters and digits, so that a string which was misjudged still holds no code. */
const unicodeEscaped = (text: string): string =>
  text.replace(/[^\w\P{ASCII}]/gu, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** For a language whose strings take JSON's escapes. Outside a string, a value is one word or JSON. */
function escaping(comment: string): Spell {
  const tokens = stringsAndComments(comment);
  return (value, before) => {
    const open = openStringIn(before, tokens);
    if (open && /^[rb]{1,2}f?\W|^f[rb]\W/i.test(open)) return /[\\'"{}\n\r]/.test(value) ? undefined : value;
    if (open) return unicodeEscaped(value);
    if (ONE_WORD.test(value)) return value;
    if (parseJson(value) === undefined) return undefined;
    const inert = (text: string): string => `"${unicodeEscaped(JSON.parse(text))}"`;
    return value.replace(/"(?:\\.|[^"\\])*"|\s+/g, (token) => (token.startsWith('"') ? inert(token) : ""));
  };
}

const HASH_COMMENTED = stringsAndComments("#");

/** For any other language: a value in a string may hold nothing that is `special` there. */
function sifting(special: RegExp, isInString = (code: string) => Boolean(openStringIn(code, HASH_COMMENTED))): Spell {
  return (value, before) => (ONE_WORD.test(value) || (isInString(before) && !special.test(value)) ? value : undefined);
}

/** Text is what follows the mark of `s/a/` or of `/a`, and a value may not hold that mark. */
const spellForSed: Spell = (value, before) => {
  const mark = /(?:^|[\s;{\d$])s?([/|#,:@!])(?:(?!\1).)*(?:\1(?:(?!\1).)*)?$/.exec(before)?.[1];
  const isAddressClosed = /(?:^|[\s;{])\/[^/]*\/[^/]*$/.test(before);
  return sifting(/[\\\n;&[]/, () => mark !== undefined && !isAddressClosed && !value.includes(mark))(value, before);
};

const LANGUAGES: Language[] = [
  { programs: /^python[\d.]*$/, option: /^-[A-Za-z]*c$/, spell: escaping("#") },
  { programs: /^(node|bun|deno|tsx)$/, option: /^(-[ep]+|--eval=?|--print=?|eval)$/, spell: escaping("//") },
  { programs: /^jq$/, option: /^$/, valued: /^(--arg|--argjson|--(raw|slurp)file)$/, spell: escaping("#") },
  { programs: /^(perl|ruby|php|lua|Rscript|osascript)$/, option: /^-\w*[eEr]$/, spell: sifting(/['"`\\$@#{}\n]/) },
  { programs: /^[gmn]?awk$/, option: /^-e$/, valued: /^-[vF]$/, spell: sifting(/['"\\\n]/) },
  { programs: /^g?sed$/, option: /^(-\w*e|--expression=?)$/, valued: /^$/, spell: spellForSed },
  { programs: /^(psql|mysql)$/, option: /^(-\w*[ce]|--command=?|--execute=?)$/, spell: sifting(/['"`\\$\n]/) },
  { programs: /^(su|runuser|flock)$/, option: /^(-\w*c|--command=?)$/, spell: "shell" },
];

const SCRIPT_NAME = /^[\w./~-]+\.(py|[cm]?[jt]s|rb|pl|php|lua)$/;
const NOT_YET_THE_PROGRAM = /^(\w+=.*|if|then|elif|else|while|until|do|!|\{)$/s;
const LAUNCHER = /^(sudo|doas|env|exec|command|time|timeout|nice|nohup|xargs|sshpass|uv|poetry|npx|docker|kubectl)$/;
const SSH_VALUED_OPTION = /^-[^BbcDEeFIiJLlmOoPpQRSWw]*[BbcDEeFIiJLlmOoPpQRSWw]$/;

/** The program that a command's first words run, and its arguments so far. */
function programIn(words: string[]): [program: string, args: string[]] {
  const names = words.map((word) => (NOT_YET_THE_PROGRAM.test(word) ? "" : path.basename(word)));
  const takesCode = (name: string): boolean => name === "ssh" || LANGUAGES.some(({ programs }) => programs.test(name));
  const first = names.findIndex(Boolean);
  const at = LAUNCHER.test(names[first] ?? "") ? names.findIndex(takesCode) : first;
  return [names[at] ?? "", words.slice(at + 1)];
}

/** The words that are no options. `--arg NAME VALUE` and its like take two words, and other `valued` options one. */
function operandsIn(args: string[], valued: RegExp): { operands: string[]; isValueNext: boolean } {
  const operands: string[] = [];
  let owed = 0;
  for (const word of args) {
    if (owed > 0) owed--;
    else if (operands.length > 1 || !word.startsWith("-")) operands.push(word);
    else if (word !== "" && valued.test(word)) owed = word.startsWith("--") ? 2 : 1;
  }
  return { operands, isValueNext: owed > 0 };
}

/** All that follows the host is joined into one line for its shell. Before that, a value must not become an option. */
function sshCode(args: string[], start: string): Code {
  const { operands, isValueNext } = operandsIn(args, SSH_VALUED_OPTION);
  if (operands.length > 1 || (operands.length === 1 && !isValueNext && !start.startsWith("-"))) {
    return { program: "ssh", spell: "shell", lead: `${operands.slice(1).join(" ")} ` };
  }
  return { program: "ssh", spell: (value) => (/^(?!-)[\w@%+:,./~-]*$/.test(value) ? value : undefined), lead: "" };
}

/** Whether the word that comes after `words`, and begins with `start`, is code. */
export function codeAfter(words: string[], start: string): Code | undefined {
  const [program, args] = programIn(words);
  if (program === "ssh") return sshCode(args, start);
  const language = LANGUAGES.find(({ programs }) => programs.test(program));
  if (!language) return undefined;
  const { option, valued, spell } = language;
  const isAfterOption = [args.at(-1), /^--\w+=|^-\w/.exec(start)?.[0]].some((word) => word && option.test(word));
  const { operands, isValueNext } = operandsIn(args, valued ?? /^$/);
  const isFirstOperand = operands.length === 0 && !isValueNext && !start.startsWith("-") && args.at(-1) !== "-f";
  // After the name of a script, options are the script's own.
  const isOwnOption = isAfterOption && !operands.some((word) => SCRIPT_NAME.test(word));
  return isOwnOption || (valued && isFirstOperand) ? { program, spell, lead: "" } : undefined;
}

/** Whether the command of these words runs what it reads from its input. */
export function codeOnInput(words: string[]): Code | undefined {
  const [program, args] = programIn(words);
  if (program === "ssh") {
    const [, remote] = operandsIn(args, SSH_VALUED_OPTION).operands;
    return remote ? codeOnInput(args.slice(args.indexOf(remote))) : { program, spell: "shell", lead: "" };
  }
  const language = LANGUAGES.find(({ programs, valued }) => programs.test(program) && !valued);
  const script = args.find((word) => !/^(-.|\d?[<>])/.test(word));
  const readsCode = script === undefined || script === "-" || /^(psql|mysql)$/.test(program);
  return language && readsCode ? { program, spell: language.spell, lead: "" } : undefined;
}

export function unsafeIn({ program }: Pick<Code, "program">): Problem {
  return new Problem("BAD_INPUT", `A value would be read as code by ${program}`, {
    fix: "Put the reference inside a plain string, pass it as an argument, or read LOBSTER_ARG_NAME from the environment.",
  });
}
