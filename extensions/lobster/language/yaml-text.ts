import { isNestedTooDeeply, MOST_LEVELS, messageOf } from "openclaw/plugin-sdk/plugin-kit";
import {
  Composer,
  type CST,
  type Document,
  isAlias,
  isScalar,
  Lexer,
  type LineCounter,
  type Node,
  Parser,
  visit,
} from "yaml";

type Fail = (offset: number, what: string) => never;

const TOO_DEEP = `It is nested more than ${MOST_LEVELS} levels deep.`;
const MOST_VALUES = 1_000_000;
const MOST_CHARACTERS = 16_000_000;

/** Reads one YAML document. No error quotes the text, which may be any file that a model named. */
export function readYaml(text: string, lines: LineCounter, fail: Fail): { document: Document; data: unknown } {
  const invalid: Fail = (offset, why) => fail(offset, `It is not valid YAML. ${why}.`);
  const [first, second] = createComposer().compose(tokensOf(text, lines, fail), true, text.length);
  const document = first as Document.Parsed;
  for (const error of document.errors) invalid(error.pos[0], error.message);
  if (second) invalid(second.range[0], 'A second document starts at "---"');
  refuseRepeatedKeys(document, invalid);
  writeOutAliases(document, fail);

  let data: unknown;
  try {
    data = document.toJS();
  } catch (error) {
    invalid(0, messageOf(error));
  }
  // An alias can nest further than the text does.
  return isNestedTooDeeply(data) ? fail(0, TOO_DEEP) : { document, data };
}

/** It keeps only the first error. Each holds a stack trace, and a file that is not YAML may have several a line. */
function createComposer(): Composer {
  // The library's own search for repeated keys compares every pair.
  const composer = new Composer({ merge: true, uniqueKeys: false });
  const keep = Reflect.get(composer, "onError");
  let hasFailed = false;
  Reflect.set(composer, "onError", (source: unknown, code: string, message: string, isWarning?: boolean) => {
    if (hasFailed || isWarning) return;
    hasFailed = true;
    keep(source, code, message);
  });
  return composer;
}

function* tokensOf(text: string, lines: LineCounter, fail: Fail): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) {
      yield token;
      if (token.type === "error") return;
    }
    // Besides the levels, the stack holds the document and the value that is being read.
    if (parser.stack.length > MOST_LEVELS + 2) fail(parser.offset, TOO_DEEP);
  }
  yield* parser.end();
}

function refuseRepeatedKeys(document: Document, fail: Fail): void {
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<unknown>();
      for (const key of items.map((pair) => pair.key).filter(isScalar)) {
        if (seen.has(key.value)) fail(key.range?.[0] ?? 0, "A key is written twice");
        seen.add(key.value);
      }
    },
  });
}

/** The library would search the document anew for each alias, and refuse an anchor that is used a hundred times. */
function writeOutAliases(document: Document, fail: Fail): void {
  const anchors = new Map<string, Node>();
  const known = new Set<Node>();
  let [values, characters] = [0, 0];
  visit(document, {
    Node(_, node, around) {
      // What takes an alias's place is visited next, and so counts each time that it is used.
      if (isAlias(node)) return anchors.get(node.source);
      if (node.anchor && !known.has(node)) {
        known.add(node);
        anchors.set(node.anchor, node);
      }
      // A level of a mapping is two steps: the mapping and its pair.
      if (around.length > 2 * (MOST_LEVELS + 1)) fail(0, TOO_DEEP);
      characters += isScalar(node) ? (node.source?.length ?? 0) : 0;
      if (++values <= MOST_VALUES && characters <= MOST_CHARACTERS) return undefined;
      return fail(
        node.range?.[0] ?? 0,
        "Its aliases repeat too much: over a million values, or 16 million characters.",
      );
    },
  });
}
