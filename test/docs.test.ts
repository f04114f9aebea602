import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { marked } from "marked";
import { expect, it } from "vitest";
import { ERROR_CODES } from "../src/core/errors.ts";
import { HOOK_NAMES } from "../src/dialects/openclaw/hook-names.ts";

const ROOT = path.resolve(import.meta.dirname, "..");
const read = (file) => readFileSync(path.resolve(ROOT, file), "utf8");
const namesIn = (text, pattern) => new Set(text.match(pattern));

function tokensIn(file, ...types) {
  const found = [];
  marked.walkTokens(marked.lexer(read(file)), (token) => void (types.includes(token.type) && found.push(token)));
  return found;
}

const anchorOf = ({ text }) =>
  text
    .toLowerCase()
    .replaceAll(/[^\w -]/g, "")
    .replaceAll(" ", "-");

it("lists every hook, and no other", () => {
  expect(namesIn(read("docs/hooks.md"), /(?<=`)[a-z]+(_[a-z]+)+(?=`)/g)).toEqual(new Set(Object.keys(HOOK_NAMES)));
});

it("explains every error code, and no other", () => {
  expect(namesIn(read("docs/troubleshooting.md"), /(?<=^\| `)[A-Z_]+(?=`)/gm)).toEqual(new Set(ERROR_CODES));
});

it("links only to files and headings that exist", () => {
  const pages = readdirSync(path.join(ROOT, "docs")).filter((name) => name.endsWith(".md"));
  const broken = ["README.md", ...pages.map((name) => `docs/${name}`)].flatMap((page) => {
    const leadsNowhere = ({ href }) => {
      const [file, anchor] = href.split("#");
      const target = path.resolve(ROOT, path.dirname(page), file || path.basename(page));
      return !existsSync(target) || (anchor && !tokensIn(target, "heading").map(anchorOf).includes(anchor));
    };
    const links = tokensIn(page, "link", "image").filter(({ href }) => !URL.canParse(href));
    return links.filter(leadsNowhere).map(({ href }) => `${page}: ${href}`);
  });
  expect(broken).toEqual([]);
});
