import { Problem } from "openclaw/plugin-sdk/plugin-kit";
import { encodeForJson, referenceAt, type Values } from "./references.ts";

export interface BoundScript {
  script: string;
  /** The variables that the script now reads its values from. */
  env: Record<string, string>;
}

/** How the shell reads the text at some point. `document` and `literal` are the two kinds of here-document. */
type Quoting = "bare" | "single" | "double" | "arithmetic" | "document" | "literal";

interface HereDocument {
  delimiter: string;
  stripsTabs: boolean;
  isLiteral: boolean;
}

const HERE_DOCUMENT = /<<(-?)[ \t]*(?:'([^'\n]+)'|"([^"\n]+)"|(\\?)([^\s;&|<>()'"]+))/y;
const COMMENT = /(?<=^|[\s;&|(])#.*/y;
const AFTER_JSON_OPTION = /(?<=--[\w-]+-json[=\s]+)/y;

/**
 * Rewrites each `${argument}` and `$step.field` in a script as a variable, quoted to suit its place. No value is ever
 * part of the script, so a script that is misread here can split a value, and still cannot run it.
 */
export function bindScript(source: string, values: Values): BoundScript {
  const env: Record<string, string> = {};
  let count = 0;
  const bind = (value: string): string => {
    env[`LOBSTER_VALUE_${++count}`] = value;
    return `\${LOBSTER_VALUE_${count}}`;
  };
  return { script: new Rewriter(source, values, bind).read("bare"), env };
}

class Rewriter {
  readonly #source: string;
  readonly #values: Values;
  readonly #bind: (value: string) => string;
  /** Here-documents whose bodies start on the next line. */
  readonly #documents: HereDocument[] = [];
  #at = 0;

  constructor(source: string, values: Values, bind: (value: string) => string) {
    this.#source = source;
    this.#values = values;
    this.#bind = bind;
  }

  /** Rewrites up to and including `closer`, or to the end. */
  read(quoting: Quoting, closer?: string): string {
    const start = this.#at;
    AFTER_JSON_OPTION.lastIndex = Math.max(start - 1, 0);
    const isJson = (quoting === "single" || quoting === "double") && AFTER_JSON_OPTION.test(this.#source);
    let script = "";
    while (this.#at < this.#source.length) {
      if (closer && this.#skip(closer)) return script + closer;
      const reference = this.#source[this.#at] === "$" && referenceAt(this.#source, this.#at, this.#values);
      if (!reference) {
        script += this.#readSyntax(quoting);
        continue;
      }
      const written = this.#source.slice(start, this.#at);
      const before = quoting === "double" ? written.replace(/\\(["\\])/g, "$1") : written;
      script += this.#expand(isJson ? encodeForJson(reference.value, before) : reference.value, quoting);
      this.#at += reference.length;
    }
    return script;
  }

  #expand(value: string, quoting: Quoting): string {
    // Arithmetic is the one place where a shell evaluates what a variable holds.
    if (quoting === "arithmetic" && !/^\s*[-+]?\d+\s*$/.test(value)) {
      throw new Problem("BAD_INPUT", "A value inside $(( )) must be a whole number.");
    }
    const variable = this.#bind(value);
    if (quoting === "single") return `'"${variable}"'`;
    return quoting === "bare" ? `"${variable}"` : variable;
  }

  #readSyntax(quoting: Quoting): string {
    if (quoting === "single") return this.#take(1);
    if (quoting === "literal") return this.#take(1).replace(/[\\$`]/, "\\$&");
    if (this.#source[this.#at] === "\\") return this.#take(2);
    if (this.#skip("$$")) return "$$";
    if (this.#skip("$((")) return `$((${this.read("arithmetic", "))")}`;
    if (this.#skip("$(")) return `$(${this.read("bare", ")")}`;
    if (this.#skip("`")) return `\`${this.read("bare", "`")}`;
    if (quoting === "double" || quoting === "document") return this.#take(1);
    if (this.#skip("(")) return `(${this.read(quoting, ")")}`;
    if (quoting === "arithmetic") return this.#take(1);
    if (this.#skip("'")) return `'${this.read("single", "'")}`;
    if (this.#skip('"')) return `"${this.read("double", '"')}`;
    if (this.#skip("<<<")) return "<<<";
    if (this.#skip("\n")) return `\n${this.#documents.splice(0).map(this.#readDocument, this).join("")}`;
    return this.#match(COMMENT)?.[0] ?? this.#openDocument() ?? this.#take(1);
  }

  /** A quoted delimiter would keep variables from expanding, so it loses its quotes and its body is escaped instead. */
  #openDocument(): string | undefined {
    const match = this.#match(HERE_DOCUMENT);
    if (!match) return undefined;
    const [, dash, single, double, backslash, word] = match;
    const delimiter = (single ?? double ?? word) as string;
    this.#documents.push({ delimiter, stripsTabs: dash === "-", isLiteral: !word || backslash !== "" });
    return `<<${dash}${plainWord(delimiter)}`;
  }

  #readDocument({ delimiter, stripsTabs, isLiteral }: HereDocument): string {
    let body = "";
    while (this.#at < this.#source.length) {
      const line = this.#match(/[^\n]*\n?/y)?.[0] ?? "";
      if (line.replace(stripsTabs ? /^\t+|\n$/g : /\n$/, "") === delimiter) break;
      body += line.endsWith("\n") ? line : `${line}\n`;
    }
    const rewritten = new Rewriter(body, this.#values, this.#bind).read(isLiteral ? "literal" : "document");
    return `${rewritten}${plainWord(delimiter)}\n`;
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

const plainWord = (delimiter: string): string => delimiter.replace(/\W/g, "_");
