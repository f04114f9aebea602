import { MOST_LEVELS, Problem } from "openclaw/plugin-sdk/plugin-kit";
import { type Code, codeAfter, codeOnInput, unsafeIn } from "./code.ts";
import { encodeForJson, referenceAt, type Values } from "./references.ts";

/** How the shell reads the text at some point. `document` and `literal` are the two kinds of here-document. */
type Quoting = "bare" | "single" | "double" | "arithmetic" | "document" | "literal";

interface HereDocument {
  delimiter: string;
  stripsTabs: boolean;
  isLiteral: boolean;
  /** Whether another shell reads it. */
  isScript: boolean;
  /** Set if some other program runs it. */
  code?: Code;
}

const HERE_DOCUMENT = /<<(-?)[ \t]*(?:'([^'\n]+)'|"([^"\n]+)"|(\\?)([^\s;&|<>()'"]+))/y;
const COMMENT = /(?<=^|[\s;&|(])#.*/y;
const CASE = /(?<=^|[\s;&|(])case[ \t](?=.*\sin\b)/y;
const WORD_BREAK = /[\s;&|(]/;
const QUOTED_PIECE = /'([^']*)'?|"((?:[^"\\]|\\.)*)"?|\\(.)/gs;
const WRITTEN_WORD = /(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\[^\n]|[^\s\\])+/gs;
/** The `&` of `2>&1` ends nothing. */
const COMMAND_END = /[;|\n]|(?<![<>])&/y;
const COMMAND_START = String.raw`(?:^|[\s;&|(/\x60])`;
const SHELL = String.raw`(?:ba|da|k|z)?sh(?:[ \t]+(?:-[a-z]*o \w+|--?\w+))*`;
/** What comes before a word that is itself a script. */
const SCRIPT_LEAD = String.raw`${COMMAND_START}(?:${SHELL}[ \t]+-[a-z]*c[a-z]*(?:[ \t]+--)?|eval)[ \t]+`;
const AFTER_SHELL = new RegExp(String.raw`(?<=${COMMAND_START}${SHELL}[ \t]*)`, "y");
export const ENDS_IN_SCRIPT_LEAD = new RegExp(`${SCRIPT_LEAD}$`);
const AFTER_SCRIPT_LEAD = new RegExp(`(?<=${SCRIPT_LEAD})`, "y");
const AFTER_JSON_OPTION = /(?<=--[\w-]+-json\s+)|--[\w-]+-json=/y;

/** What stands in a script for a value. */
export type Expand = (value: string, quoting: Quoting) => string;

/** The start of a word without its quotes, as the program will get it. */
function unquoted(written: string): string {
  return written.replace(
    QUOTED_PIECE,
    (_, single, double, bare) => single ?? bare ?? double.replace(/\\(["\\$`])/g, "$1"),
  );
}

/** Arithmetic is the one place where a shell evaluates what a variable holds. */
export function requireWholeNumber(value: string): void {
  if (!/^\s*[-+]?\d+\s*$/.test(value)) throw new Problem("BAD_INPUT", "A value inside $(( )) must be a whole number.");
}

/** What `expand` makes of a value that comes next after `script`. Nothing, in a comment. */
function expandedAfter(script: string, value: string, expand: Expand): string {
  let last = "";
  const keep: Expand = (...reference) => {
    last = expand(...reference);
    return last;
  };
  new Rewriter(`${script}\${_}`, { args: { _: value }, results: new Map() }, keep).read("bare");
  return last;
}

/** A value as data in the code of another program, if it is in any. A shell on another host gets it in quotes. */
export function spelledIn(code: Code | undefined, value: string, before: string): string {
  if (!code) return value;
  const script = code.lead + before;
  const quote: Expand = (text, quoting) => {
    if (quoting === "arithmetic") requireWholeNumber(text);
    if (/^[\w@%+:,./-]+$/.test(text)) return text;
    // Backticks and here-documents are taken apart before any quote in them is seen.
    if (/`|<</.test(script)) throw unsafeIn(code);
    if (quoting === "double") return text.replace(/["\\$`]/g, "\\$&");
    const quoted = text.replaceAll("'", String.raw`'\''`);
    return quoting === "single" ? quoted : `'${quoted}'`;
  };
  const spelled = code.spell === "shell" ? expandedAfter(script, value, quote) : code.spell(value, script);
  if (spelled === undefined) throw unsafeIn(code);
  return spelled;
}

/** Reads a script as a shell would, and has `expand` write each reference in it. */
export class Rewriter {
  readonly #source: string;
  readonly #values: Values;
  readonly #expand: Expand;
  /** Here-documents whose bodies start on the next line. */
  readonly #documents: HereDocument[] = [];
  /** Set if the source is the body of a here-document that some program runs. */
  readonly #code?: Code;
  #at = 0;
  #commandStart = 0;
  #depth = 0;

  constructor(source: string, values: Values, expand: Expand, code?: Code) {
    this.#code = code;
    this.#source = source;
    this.#values = values;
    this.#expand = expand;
  }

  /** Rewrites up to and including `closer`, or to the end. Quotes are part of a word that started before them. */
  read(quoting: Quoting, closer?: string, wordStart = this.#at): string {
    if (this.#depth++ > MOST_LEVELS) {
      throw new Problem("BAD_INPUT", `The script is nested more than ${MOST_LEVELS} levels deep.`);
    }
    let script = "";
    while (this.#at < this.#source.length) {
      if (closer && this.#skip(closer)) {
        this.#depth--;
        return script + closer;
      }
      const next = this.#source[this.#at] ?? "";
      COMMAND_END.lastIndex = this.#at;
      const endsCommand = quoting === "bare" && COMMAND_END.test(this.#source);
      const reference = next === "$" && referenceAt(this.#source, this.#at, this.#values);
      if (reference) {
        script += this.#expand(this.#embedded(reference.value, wordStart), quoting);
        this.#at += reference.length;
      } else {
        script += this.#readSyntax(quoting, wordStart);
        if (quoting === "bare" && WORD_BREAK.test(next)) wordStart = this.#at;
        if (endsCommand) this.#commandStart = this.#at;
      }
    }
    return script;
  }

  /** Rewrites the commands inside brackets or backticks, and goes back to the one around them. */
  #readInner(quoting: Quoting, closer: string): string {
    const outerStart = this.#commandStart;
    this.#commandStart = this.#at;
    const script = this.read(quoting, closer);
    this.#commandStart = outerStart;
    return script;
  }

  #wordsUpTo(end: number): string[] {
    return (this.#source.slice(this.#commandStart, end).match(WRITTEN_WORD) ?? []).map(unquoted);
  }

  /** A word may be JSON, another shell's script or some program's code, and a value must stay data there too. */
  #embedded(value: string, wordStart: number): string {
    const before = (start: number): string => unquoted(this.#source.slice(start, this.#at));
    if (this.#code) return spelledIn(this.#code, value, this.#source.slice(0, this.#at));
    const code = codeAfter(this.#wordsUpTo(wordStart), before(wordStart));
    if (code && !/^\d?[<>]/.test(this.#wordsUpTo(this.#at).at(-1) ?? ""))
      return spelledIn(code, value, before(wordStart));
    AFTER_SCRIPT_LEAD.lastIndex = wordStart;
    if (AFTER_SCRIPT_LEAD.test(this.#source)) {
      return expandedAfter(before(wordStart), value, (inner, quoting) => {
        if (quoting !== "literal") return this.#expand(inner, quoting);
        throw new Problem("BAD_INPUT", "A value cannot reach a quoted here-document inside another shell's script.");
      });
    }
    AFTER_JSON_OPTION.lastIndex = wordStart;
    const json = AFTER_JSON_OPTION.test(this.#source) ? before(AFTER_JSON_OPTION.lastIndex) : "";
    return /^\s*[[{]/.test(json) ? encodeForJson(value, json) : value;
  }

  #readSyntax(quoting: Quoting, wordStart: number): string {
    if (quoting === "single") return this.#take(1);
    if (quoting === "literal") return escaped(this.#take(1));
    if (this.#source[this.#at] === "\\") return this.#take(2);
    if (this.#skip("$$")) return "$$";
    if (this.#skip("$((")) return `$((${this.read("arithmetic", "))")}`;
    if (this.#skip("$(")) return `$(${this.#readInner("bare", ")")}`;
    if (this.#skip("`")) return `\`${this.#readInner("bare", "`")}`;
    if (quoting === "double" || quoting === "document") return this.#take(1);
    if (this.#skip("(")) return `(${this.#readInner(quoting, ")")}`;
    if (quoting === "arithmetic") return this.#take(1);
    if (this.#skip("'")) return `'${this.read("single", "'", wordStart)}`;
    if (this.#skip('"')) return `"${this.read("double", '"', wordStart)}`;
    // The `)` after a pattern closes nothing.
    if (this.#match(CASE)) return `case ${this.read("bare", "esac")}`;
    if (this.#skip("<<<")) return "<<<";
    if (this.#skip("\n")) return `\n${this.#documents.splice(0).map(this.#readDocument, this).join("")}`;
    return this.#match(COMMENT)?.[0] ?? this.#openDocument() ?? this.#take(1);
  }

  /** A quoted delimiter would keep variables from expanding, so it loses its quotes and its body is escaped instead. */
  #openDocument(): string | undefined {
    const match = this.#match(HERE_DOCUMENT);
    if (!match) return undefined;
    const [, dash, single, double, backslash, word] = match;
    AFTER_SHELL.lastIndex = match.index;
    const isScript = AFTER_SHELL.test(this.#source);
    const delimiter = (single ?? double ?? word) as string;
    const [isLiteral, code] = [!word || backslash !== "", codeOnInput(this.#wordsUpTo(match.index))];
    this.#documents.push({ delimiter, stripsTabs: dash === "-", isLiteral, isScript, code });
    return `<<${dash}${plainWord(delimiter)}`;
  }

  #readDocument({ delimiter, stripsTabs, isLiteral, isScript, code }: HereDocument): string {
    let body = "";
    while (this.#at < this.#source.length) {
      const line = this.#match(/[^\n]*\n?/y)?.[0] ?? "";
      if (line.replace(stripsTabs ? /^\t+|\n$/g : /\n$/, "") === delimiter) break;
      body += line.endsWith("\n") ? line : `${line}\n`;
    }
    const rewritten = isScript
      ? this.#rewriteScript(body, isLiteral)
      : new Rewriter(body, this.#values, this.#expand, code).read(isLiteral ? "literal" : "document");
    return `${rewritten}${plainWord(delimiter)}\n`;
  }

  /** The variables are escaped, so that the shell which reads the document is the one to expand them. */
  #rewriteScript(body: string, isLiteral: boolean): string {
    if (isLiteral) return escaped(new Rewriter(body, this.#values, this.#expand).read("bare"));
    return new Rewriter(body, this.#values, (value, quoting) => escaped(this.#expand(value, quoting))).read("bare");
  }

  #skip(text: string): boolean {
    const isNext = this.#source.startsWith(text, this.#at);
    if (isNext) this.#at += text.length;
    return isNext;
  }

  #take(length: number): string {
    this.#at += length;
    return this.#source.slice(this.#at - length, this.#at);
  }

  #match(sticky: RegExp): RegExpExecArray | null {
    sticky.lastIndex = this.#at;
    const match = sticky.exec(this.#source);
    if (match) this.#at = sticky.lastIndex;
    return match;
  }
}

/** As it must be written in a here-document to arrive unchanged. */
const escaped = (text: string): string => text.replace(/[\\$`]/g, "\\$&");

const plainWord = (delimiter: string): string => delimiter.replace(/\W/g, "_");
