// The small parsers, on text made of the pieces that they look for. The larger ones have tests beside them.
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { LineCounter, stringify } from "yaml";
import { readYaml } from "../extensions/lobster/language/yaml-text.ts";
import { parseTemplate } from "../extensions/lobster/stages/template.ts";
import { textOfPage } from "../src/capabilities/page-text.ts";
import { followDirectives } from "../src/channels/directives.ts";
import { parseDocument } from "../src/config/document.ts";
import { interpolate } from "../src/config/environment.ts";
import { parseKeyPath } from "../src/config/key-path.ts";
import { isProblem } from "../src/core/errors.ts";
import { matchesWildcard } from "../src/core/wildcard.ts";
import { Relocation } from "../src/dialects/openclaw/import/relocation.ts";
import { readCliOutput } from "../src/dialects/openclaw/providers/cli-output.ts";
import { loadMedia } from "../src/media/store.ts";
import { parseGitSpec } from "../src/plugins/install/sources/git.ts";
import { formatPackageName, parsePackageName } from "../src/plugins/install/sources/package-name.ts";
import { redactSensitiveText } from "../src/sdk/secrets/redact.ts";
import { findCodeRegions } from "../src/sdk/text/code-regions.ts";
import { stripMarkdown } from "../src/sdk/text/markdown.ts";
import { parseInlineDirectives, sanitizeForPlainText } from "../src/sdk/text/visible.ts";
import { damaged, holds, RUNS, textOf } from "./support/fuzz.ts";

it.each([
  ["a setting's path", parseKeyPath, textOf("a", ".", "[", "]", '["', '"]', "'", "\\", "0", "\n")],
  ["a package's name", parsePackageName, textOf("a", "@", "/", "npm:", "^1", ".", "-", " ")],
  [
    "a template",
    (text) => parseTemplate(text)({ a: 1 }),
    textOf("{{", "}}", "{{a|round ", "a", "|", "-1", "999", "'", " "),
  ],
])("%s is read, or refused with an explanation", (_name, parse, texts) => {
  holds(texts, (text) => {
    try {
      parse(text);
    } catch (error) {
      expect(isProblem(error, "BAD_INPUT"), String(error)).toBe(true);
    }
  });
});

it("any key can be written in a setting's path", () => {
  const keys = fc.oneof(fc.nat(), fc.string({ unit: "grapheme" }), textOf('"', "\\", "]", ".", "\n", "\0"));
  holds(fc.array(keys, { minLength: 1 }), (path) => {
    expect(parseKeyPath(path.map((key) => `[${JSON.stringify(key)}]`).join(""))).toEqual(path);
  });
});

it("a package's name and version survive being written down", () => {
  const name = fc.stringMatching(/^(@[a-z][a-z.-]*\/)?[a-z][a-z\d.-]*$/);
  holds(fc.record({ name, wanted: fc.constantFrom(undefined, "latest", "^1.2.3", ">=1 <2") }), (named) => {
    expect(parsePackageName(formatPackageName(named))).toEqual(named);
  });
});

describe("a git spec", () => {
  const places = fc.constantFrom(
    ["github:ann/tool", "https://github.com/ann/tool"],
    ["git:example.com/ann/tool", "https://example.com/ann/tool"],
    ["git+ssh://git@example.com:22/tool.git", "ssh://git@example.com:22/tool.git"],
    ...["git@example.com:ann/tool", "https://ann:pw@example.com/@ann/tool", "https://ann@example.com/tool"].map(
      (url) => [url, url],
    ),
  );

  it("gives back its repository and its ref", () => {
    holds(places, fc.constantFrom("#", "@"), textOf("v1", ".", "-", "/", "é"), ([spec, url], mark, ref) => {
      expect(parseGitSpec(ref ? spec + mark + ref : spec)).toEqual({ url, ref: ref || undefined });
    });
  });

  it("loses no text", () => {
    holds(textOf("a", "/", "@", ":", "://", "#", "\n", "-"), (rest) => {
      const { url, ref } = parseGitSpec(`git:x${rest}`);
      const whole = ref ? [`${url}#${ref}`, `${url}@${ref}`] : [url];
      expect(whole.some((text) => text.endsWith(`x${rest}`))).toBe(true);
    });
  });
});

describe("an import", () => {
  const names = textOf("a", ".", " ", "$&", "(", "[", "\\", "+", "é", "😀").map((name) => `/srv/x${name}x`);
  const relocation = (dir, target) => new Relocation({ dir, config: {} }, target);

  it("moves each path into the old folder, whatever the folders are called", () => {
    const ends = fc.constantFrom("", "/a.md", '"', ". ", "\n");
    holds(names, names, fc.constantFrom("", "cd ", '"', "PATH=a:", "在"), ends, (dir, target, before, after) => {
      expect(relocation(dir, target).rewrite(before + dir + after)).toBe(before + target + after);
      expect(relocation(dir, target).locate(`${dir}/a.md`)).toBe(`${dir}/a.md`);
    });
  });

  it("leaves the paths of other folders alone", () => {
    holds(names, fc.constantFrom("2", "-old", ".bak", "_", "é", "копия"), (dir, ending) => {
      const text = `${dir}${ending}/a.md /backup${dir} /архив${dir}`;
      expect(relocation(dir, "/new").rewrite(text)).toBe(text);
    });
  });
});

it("a wildcard matches what the same regular expression does", () => {
  const short = (...pieces) => textOf(...pieces).map((text) => text.slice(0, 5));
  holds(short("a", "b", "*"), short("a", "b"), (pattern, text) => {
    expect(matchesWildcard(pattern, text)).toBe(new RegExp(`^${pattern.replaceAll("*", ".*")}$`).test(text));
  });
});

it("a data URL gives its bytes back, whatever its parameters", async () => {
  const property = fc.asyncProperty(fc.uint8Array(), textOf(";a=b", ";base64", ";"), async (bytes, parameters) => {
    const sent = Buffer.from(bytes);
    const { buffer } = await loadMedia(`data:text/plain${parameters};base64,${sent.toString("base64")}`, {});
    expect(buffer).toEqual(sent);
  });
  await fc.assert(property, { ...RUNS, numRuns: 50 });
});

it("a config file is read, or refused with its name", () => {
  holds(textOf("{", "}", "[", "]", "a:", "1", ",", "'", "//", "/*", "*/", "\n", "\uFEFF"), (text) => {
    try {
      expect(parseDocument(text, "my.json")).toBeDefined();
    } catch (error) {
      expect(error.message).toMatch(/^my\.json:\d+:\d+: /);
    }
  });
});

it("a variable's value is never searched for more variables", () => {
  const prose = textOf("a", "{", "}", " ");
  holds(prose, textOf("$", "{A}", "{B}", "&", "1"), prose, (before, value, after) => {
    expect(interpolate(`${before}\${A}${after}`, { A: `.${value}`, B: "b" })).toBe(`${before}.${value}${after}`);
  });
});

describe("YAML", () => {
  const refusal = new Error("refused");
  const read = (text) =>
    readYaml(text, new LineCounter(), () => {
      throw refusal;
    }).data;

  it("gives back what was written", () => {
    holds(fc.json({ maxDepth: 3 }), (json) => {
      expect(JSON.stringify(read(stringify(JSON.parse(json))))).toBe(json);
    });
  });

  it("may use an anchor any number of times, and define it anew", () => {
    expect(read(`- &a {x: 1}\n${"- {<<: *a, y: 2}\n".repeat(500)}`).at(-1)).toEqual({ x: 1, y: 2 });
    expect(read("[&outer [&a 1], &a 2, *outer, *a]")).toEqual([[1], 2, [1], 2]);
  });

  it("is refused when its aliases multiply, or never end", () => {
    const doubling = Array.from({ length: 40 }, (_, at) => `- &a${at + 1} [*a${at}, *a${at}]`);
    for (const text of [[`- &a0 ${"x".repeat(1000)}`, ...doubling].join("\n"), "&a [*a]", "&a {<<: *a}"])
      expect(() => read(text)).toThrow(refusal);
  });

  it("is read as plain data, or refused", () => {
    holds(textOf("a: ", "- ", "[", "]", "{", "&x ", "*x", "<<: ", "\n", " ", "---\n", '"'), (text) => {
      try {
        JSON.stringify(read(text));
      } catch (error) {
        expect(error).toBe(refusal);
      }
    });
  });
});

it("a page's text is kept, however its tags are mismatched", () => {
  const tags = textOf(
    "<p>",
    "</p>",
    "<a href='//['>",
    "<a href=b>",
    "</a>",
    "<li>",
    "</ul>",
    "<pre>",
    "</pre>",
    "<td>",
  );
  holds(tags, tags, fc.boolean(), (before, after, asMarkdown) => {
    expect(textOfPage(`${before}hello${after}`, new URL("https://example.com"), asMarkdown)).toContain("hello");
  });
});

it("whatever a model's program prints gives a text", () => {
  const message = { role: "assistant", content: [{ type: "text", text: "a" }] };
  const records = [
    { message, session_id: "s" },
    { item: { type: "agent_message", text: "a" } },
    { result: "a", usage: { input_tokens: 1 } },
  ];
  holds(fc.tuple(...records.map(damaged)), fc.constantFrom("json", "jsonl", "text"), (printed, format) => {
    const output = printed.map((record) => JSON.stringify(record)).join("\n");
    expect(readCliOutput(output, format).text).toBeTypeOf("string");
  });
});

describe("in a reply", () => {
  const prose = textOf("a", " ", "\n", "<b>", "</b>", "<", ">", "[", "]");

  it("code regions are in order and do not overlap", () => {
    holds(textOf("`", "```", "~~~", "\n", " ", "a"), (text) => {
      const edges = findCodeRegions(text).flatMap(({ start, end }) => [start, end]);
      expect([0, ...edges, text.length]).toEqual([0, ...edges, text.length].sort((a, b) => a - b));
    });
  });

  it("endless nesting loses no text", () => {
    expect(stripMarkdown(`${">".repeat(20_000)} hello`)).toContain("hello");
  });

  it("tags inside code are left alone", () => {
    holds(prose, (code) => {
      const block = `\`\`\`\n${code}\n\`\`\``;
      expect(sanitizeForPlainText(`<p>see\n${block}`)).toContain(block);
    });
  });

  it("a directive is found wherever it stands", () => {
    holds(prose, prose, (before, after) => {
      const parsed = parseInlineDirectives(`${before}[[reply_to: 42]] ${after}`);
      expect(parsed).toMatchObject({ replyToId: "42", text: (before + after).trim() });
    });
  });

  it("the gateway takes out its own marks, and nothing else", () => {
    holds(prose, prose, (before, after) => {
      const reply = followDirectives({ text: `${before}\nMEDIA: a.png\n[[reply_to: 42]] ${after}` }, {});
      expect(reply).toEqual({ text: `${before}\n${after}`, mediaUrls: ["a.png"], replyToId: "42" });
    });
  });

  it("a secret is masked wherever it stands", () => {
    holds(prose, fc.constantFrom("Bearer ", "api_key=", "sk-"), prose, (before, label, after) => {
      expect(redactSensitiveText(`${before} ${label}0123456789abcdef${after}`)).not.toContain("0123456789");
    });
  });
});
