import { isNestedTooDeeply, MOST_LEVELS, messageOf } from "openclaw/plugin-sdk/plugin-kit";
import { Composer, type CST, type Document, isScalar, Lexer, type LineCounter, Parser, visit } from "yaml";

type Fail = (offset: number, what: string) => never;

const TOO_DEEP = `It is nested more than ${MOST_LEVELS} levels deep.`;

/** Reads one YAML document. No error quotes the text, which may be any file that a model named. */
export function readYaml(text: string, lines: LineCounter, fail: Fail): { document: Document; data: unknown } {
  const invalid: Fail = (offset, why) => fail(offset, `It is not valid YAML. ${why}.`);
  // The library's own search for repeated keys compares every pair.
  const composer = new Composer({ merge: true, uniqueKeys: false });
  const [first, second] = composer.compose(tokensOf(text, lines, fail), true, text.length);
  const document = first as Document.Parsed;
  for (const error of document.errors) invalid(error.pos[0], error.message);
  if (second) invalid(second.range[0], 'A second document starts at "---"');
  refuseRepeatedKeys(document, invalid);

  let data: unknown;
  try {
    data = document.toJS();
  } catch (error) {
    invalid(0, messageOf(error));
  }
  // An alias can nest further than the text does, even without end.
  return isNestedTooDeeply(data) ? fail(0, TOO_DEEP) : { document, data };
}

function* tokensOf(text: string, lines: LineCounter, fail: Fail): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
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
