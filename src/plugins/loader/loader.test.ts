import { mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, expect, test } from "vitest";
import { createLoader } from "./loader.ts";
import { scanPackage } from "./scan.ts";

const base = mkdtempSync(path.join(tmpdir(), "loader-"));
afterAll(() => rmSync(base, { recursive: true }));

const QUEUE = "openclaw/plugin-sdk/keyed-async-queue";

function plugin(files) {
  const rootDir = mkdtempSync(path.join(base, "plugin-"));
  const write = (name, text) => {
    mkdirSync(path.dirname(path.join(rootDir, name)), { recursive: true });
    writeFileSync(path.join(rootDir, name), text);
  };
  for (const [name, text] of Object.entries(files)) write(name, text);
  const entry = path.join(rootDir, Object.keys(files)[0]);
  const cacheDir = path.join(rootDir, ".cache");
  const warnings = [];
  const load = () =>
    createLoader({ pluginId: "demo", rootDir, cacheDir, warn: (text) => warnings.push(text) }).import(entry);
  return { load, write, warnings, cacheDir, scan: () => scanPackage({ id: "demo", rootDir, entryFiles: [entry] }) };
}

test("runs TypeScript with JSON, top-level await, import.meta and late imports", async () => {
  const { default: result } = await plugin({
    "index.ts": `\uFEFF#!/usr/bin/env node\r
      import { Kind, type Shape } from "./kind.js";
      import data from "./data.json" with { type: "json" };
      import { slow } from "./lib";
      const __dirname: string = import.meta.dirname;
      export default { kind: Kind.B, data, url: import.meta.url, slow: await (slow)(), late: () => import("./late.mjs") };`,
    "kind.ts": "export enum Kind { A, B }; export interface Shape {}",
    "lib/index.ts": 'export * from "./slow.js";',
    "lib/slow.js": "export const slow = async () => 7;",
    "late.mjs": "export const when = await Promise.resolve('late');",
    "data.json": '\uFEFF{"a": 1}',
  }).load();
  expect(result).toMatchObject({ kind: 1, data: { a: 1 }, slow: 7, url: expect.stringMatching(/^file:.*index\.ts$/) });
  expect((await result.late()).when).toBe("late");
});

test.each([
  ["index.js", "module.exports = { id: require('./id.js').id }; return;"],
  ["index.cjs", "Object.defineProperty(exports, '__esModule', { value: true }); exports.default = require('./id');"],
  ["index.ts", "import { id } from './id.js'; module.exports = { id };"],
  ["index.cts", "import other = require('./id.js'); export = { id: other.id };"],
])("CommonJS in %s is the default export, and may require TypeScript", async (name, source) => {
  const loaded = await plugin({ [name]: source, "id.ts": "import 'node:os'; export const id: number = 3;" }).load();
  expect(loaded.default.id).toBe(3);
});

test("cycles see hoisted functions, also when two imports race", async () => {
  const loaded = await plugin({
    "index.js": "export const both = await Promise.all([import('./a.js'), import('./b.js')]);",
    "a.js": "import { b } from './b.js'; export function a() { return 'a'; } export const seen = b();",
    "b.js": "import { a } from './a.js'; export function b() { return 'b'; } export const seen = a();",
  }).load();
  expect(loaded.both.map(({ seen }) => seen)).toEqual(["b", "a"]);
});

test("each loader runs the plugin afresh, and only changed files are compiled again", async () => {
  const demo = plugin({ "index.ts": "export { list } from './list.js';", "list.ts": "export const list = [1];" });
  const stamps = () => readdirSync(demo.cacheDir).map((name) => statSync(path.join(demo.cacheDir, name)).ino);
  (await demo.load()).list.push(2);
  const before = stamps();
  expect((await demo.load()).list).toEqual([1]);
  expect(stamps()).toEqual(before);
  demo.write("list.ts", "export const list = [33];");
  expect((await demo.load()).list).toEqual([33]);
});

test("stack traces point at the author's lines, compiled now or before", async () => {
  const demo = plugin({
    "index.ts": "interface A {\n  a: 1;\n}\n\nexport function fail(): A {\n  throw new Error('x');\n}",
  });
  for (const { fail } of [await demo.load(), await demo.load()]) {
    expect(fail).toThrow(expect.objectContaining({ stack: expect.stringContaining("index.ts:6:") }));
  }
});

test("the plugin and its dependencies get one SDK, by import and by require", async () => {
  const { same } = await plugin({
    "index.js": `import { KeyedAsyncQueue as own } from "${QUEUE}";
      import { KeyedAsyncQueue as alias } from "clawdbot/plugin-sdk/keyed-async-queue";
      import { KeyedAsyncQueue as imported } from "outer";
      import { KeyedAsyncQueue as required } from "required";
      export const same = [alias, imported, required].map((queue) => typeof own === "function" && queue === own);`,
    "node_modules/outer/package.json": '{"type": "module", "exports": {"import": "./main.js"}}',
    "node_modules/outer/main.js": 'export * from "inner";',
    "node_modules/inner/package.json": '{"type": "module", "main": "main.js"}',
    "node_modules/inner/main.js": `export { KeyedAsyncQueue } from "${QUEUE}";`,
    "node_modules/required/index.js": `Object.assign(exports, require("${QUEUE}"));`,
  }).load();
  expect(same).toEqual([true, true, true]);
});

test("TypeBox is supplied, unless the plugin has its own", async () => {
  const entry = { "index.ts": "import { Type } from '@sinclair/typebox'; export const schema = Type.String();" };
  expect((await plugin(entry).load()).schema.type).toBe("string");
  const own = { "node_modules/@sinclair/typebox/index.js": "exports.Type = { String: () => 'own' };" };
  expect((await plugin({ ...entry, ...own }).load()).schema).toBe("own");
});

test("an export that the SDK lacks is undefined, and is named if the plugin fails on it", async () => {
  const probe = await plugin({
    "index.ts": `import { nope } from "${QUEUE}"; export const type = typeof nope;`,
  }).load();
  expect(probe.type).toBe("undefined");
  for (const use of ["nope()", "nope.field", "class A extends nope {}"]) {
    const { load } = plugin({ "index.ts": `import { nope } from "${QUEUE}"; ${use};` });
    await expect(load()).rejects.toThrow(/Plugin "demo" .*"nope" from "openclaw\/plugin-sdk\/keyed-async-queue"/);
  }
});

test.each(["openclaw/plugin-sdk/no-such-part", "openclaw/plugin-sdk/../cli", "left-out", "./gone.js"])(
  "a missing %s is named with the plugin",
  async (specifier) => {
    const { load } = plugin({ "index.ts": `import "${specifier}";` });
    await expect(load()).rejects.toThrow(`Plugin "demo" imports "${specifier}" in index.ts`);
  },
);

test("a scan lists imports and syntax errors, and runs nothing", async () => {
  const { imports, syntaxErrors } = await plugin({
    "index.ts": `import { a, b } from "${QUEUE}"; import "./bad.js"; a(b, import("absent")); throw 1;`,
    "bad.ts": "// é\nconst a = ;",
  }).scan();
  expect(syntaxErrors).toEqual([expect.stringContaining("bad.ts:2:11")]);
  expect(imports).toMatchObject([
    { specifier: "./bad.js", target: { type: "source" } },
    { specifier: QUEUE, names: ["a", "b"], target: { type: "sdk" } },
    { specifier: "absent", how: "dynamic", problem: expect.stringContaining("not installed") },
  ]);
});

test("the old SDK entries give one warning between them", async () => {
  const demo = plugin({ "index.js": 'import "openclaw/plugin-sdk"; require("moltbot/plugin-sdk/compat");' });
  await demo.load();
  expect(demo.warnings).toEqual([expect.stringContaining("deprecated")]);
});

test("decorators and `using` are lowered for Node", async () => {
  const { seen } = await plugin({
    "index.ts": `export const seen: string[] = [];
      const note = (_target: object, name: string) => void seen.push(name);
      class Door { @note open() {} }
      { using held = { [Symbol.dispose]: () => seen.push("disposed") }; }`,
  }).load();
  expect(seen).toEqual(["open", "disposed"]);
});

test("leaves text that looks like an import as it was written", async () => {
  const lines = [
    "import a, * as b from 'c'",
    "new Function('m', 'return import(m)')",
    "const __vite_ssr_import_0__ = await __vite_ssr_import__(",
  ];
  const { default: result } = await plugin({
    "index.js": `import path, * as paths from "node:path";
      import old from "./old.js";
      export default [${JSON.stringify(lines[0])}, \`\${path.sep === paths.sep}\n${lines.join("\n")}\`, old.name];`,
    "old.js": 'module.exports = { name: "__vite_ssr_exports__" };',
  }).load();
  expect(result).toEqual([lines[0], `true\n${lines.join("\n")}`, "__vite_ssr_exports__"]);
});
