import { expect, test } from "vitest";
import { textOfPage } from "./page-text.ts";

const url = new URL("https://example.org/docs/");

test("keeps a page's structure and leaves out what is not read", () => {
  const html = `<nav><a href="/">Home</a></nav><style>p {}</style><h2>Fish &amp; chips</h2>
    <p>One <b>two</b>,
       <a href="more">three</a><br>four<ul><li>a<li>b</ul><pre>x
  y</pre><table><tr><td>1<td>2</table>`;
  const plain = "Fish & chips\n\nOne two, three\nfour\n\n- a\n- b\n\nx\n  y\n\n| 1 | 2";
  expect(textOfPage(html, url, false)).toBe(plain);
  expect(textOfPage(html, url, true)).toMatch(
    /^## Fish.*\[three]\(https:\/\/example.org\/docs\/more\).*```\nx\n {2}y\n```/s,
  );
});

test("stops at endless nesting, and says so", () => {
  expect(textOfPage(`start${"<div>".repeat(1e6)}end`, url, true)).toBe(
    "start\n[The rest of the page is nested too deeply to read.]",
  );
});
