import fc from "fast-check";
import { expect, it } from "vitest";
import { plainTextOf } from "../../test/channels/mock-telegram.ts";
import { toTelegramHtml } from "./html.ts";

it.each([
  ["**bold**, _slanted_ and `a < b`", "<b>bold</b>, <i>slanted</i> and <code>a &lt; b</code>"],
  ["# Title\n- one\n  - two\n\n3. three", "<b>Title</b>\n\n• one\n  • two\n\n3. three"],
  ["```js\nif (a && b) {}\n```", '<pre><code class="language-js">if (a &amp;&amp; b) {}</code></pre>'],
  ["[docs](https://example.org/?a=1&b=2)", '<a href="https://example.org/?a=1&amp;b=2">docs</a>'],
  ['<a href="https://example.org">bank</a>', "&lt;a href=&quot;https://example.org&quot;&gt;bank&lt;/a&gt;"],
  ["[admin](tg://user?id=1)", "[admin](tg://user?id=1)"],
])("renders %j", (markdown, html) => {
  expect(toTelegramHtml(markdown)).toBe(html);
});

it("only ever writes markup that Telegram accepts", () => {
  const unit = fc.constantFrom(
    ...'*_`~<>&"[]()#-|\\ \na'.split(""),
    "```",
    "**",
    "<b>",
    "</i>",
    "](https://a.example)",
    "\n> ",
  );
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 40 }), (markdown) => {
      expect(plainTextOf(toTelegramHtml(markdown))).toBeTypeOf("string");
    }),
    { seed: 5, numRuns: 500 },
  );
});

it("keeps the text of a message that is nested without end", () => {
  expect(toTelegramHtml(`${"> ".repeat(10_000)}a < b`)).toContain("a &lt; b");
});
