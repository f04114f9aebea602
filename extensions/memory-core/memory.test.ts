import { mkdirSync, mkdtempSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { Memory } from "./memory.ts";
import { chunksOf, readNote } from "./notes.ts";

function open(notes = {}, embeddings = { model: async () => undefined }) {
  const root = mkdtempSync(path.join(tmpdir(), "memory-"));
  const workspace = path.join(root, "workspace");
  const warnings = [];
  const memory = new Memory({
    workspace,
    indexFile: path.join(root, "index.sqlite"),
    embeddings,
    warn: (text) => warnings.push(text),
  });
  const write = (name, content) => {
    mkdirSync(path.dirname(path.join(workspace, name)), { recursive: true });
    writeFileSync(path.join(workspace, name), content);
  };
  for (const note of Object.entries(notes)) write(...note);
  onTestFinished(async () => {
    await memory.close();
    rmSync(root, { recursive: true });
  });
  return {
    memory,
    workspace,
    warnings,
    write,
    found: async (query) => (await memory.search(query)).map((hit) => hit.path),
  };
}

/** One dimension a topic, so that synonyms point the same way. */
function topicEmbeddings() {
  const seen = [];
  const topics = [/dog|puppy/, /car|vehicle/, /tea|drink/];
  const embed = async ({ texts, purpose }) => {
    if (purpose === "document") seen.push(...texts);
    return { vectors: texts.map((text) => topics.map((topic) => Number(topic.test(text)))) };
  };
  return { seen, model: async () => "topics/1", embed };
}

test("finds the passage, with its lines, by any form of its words", async () => {
  const { memory } = open({
    "MEMORY.md": "# Pets\nA dog.\n\n# Travel\nWe booked the Café Müller.\n",
    "README.md": "booking",
  });
  expect(await memory.search('what is the "booking" at cafe muller? NOT (')).toMatchObject([
    { path: "MEMORY.md", startLine: 4, endLine: 5, snippet: "# Travel\nWe booked the Café Müller." },
  ]);
  expect(await memory.search("?!")).toEqual([]);
});

test("reads notes however they were saved, and scripts without spaces", async () => {
  const { found } = open({
    "memory/bom.MD": "\ufeffwalrus\r\n",
    "memory/wide.md": Buffer.from("\ufeffnarwhal", "utf16le"),
    "memory/zh.md": "我喜欢喝绿茶和咖啡",
  });
  expect([await found("walrus"), await found("narwhal"), await found("绿茶"), await found("茶")].flat()).toEqual([
    "memory/bom.MD",
    "memory/wide.md",
    "memory/zh.md",
    "memory/zh.md",
  ]);
});

test("the very next search sees a note that was added, changed, moved or deleted", async () => {
  const { found, write, workspace } = open();
  expect(await found("otter")).toEqual([]);
  write("memory/a/one.md", "otter");
  expect(await found("otter")).toEqual(["memory/a/one.md"]);
  write("memory/a/one.md", "heron");
  expect([await found("otter"), await found("heron")]).toEqual([[], ["memory/a/one.md"]]);
  renameSync(path.join(workspace, "memory/a"), path.join(workspace, "memory/b"));
  expect(await found("heron")).toEqual(["memory/b/one.md"]);
  rmSync(path.join(workspace, "memory/b/one.md"));
  expect(await found("heron")).toEqual([]);
});

test("searches by meaning, and embeds a passage only once", async () => {
  const embeddings = topicEmbeddings();
  const { found, write } = open({ "memory/pets.md": "# A\nour dog", "memory/garage.md": "the car" }, embeddings);
  expect(await found("puppy")).toEqual(["memory/pets.md"]);
  write("memory/pets.md", "# A\nour dog\n# B\ngreen tea");
  expect(await found("drink")).toEqual(["memory/pets.md"]);
  expect(embeddings.seen.toSorted()).toEqual(["# A\nour dog", "# B\ngreen tea", "the car"]);
});

test("falls back on words, and says so, when embeddings fail", async () => {
  const broken = { model: async () => "x/y", embed: () => Promise.reject(new Error("HTTP 429")) };
  const { found, warnings } = open({ "MEMORY.md": "our dog" }, broken);
  expect(await found("dog")).toEqual(["MEMORY.md"]);
  expect(warnings[0]).toMatch(/words alone: HTTP 429/);
});

test("reads nothing but notes", async () => {
  const { workspace, found } = open({ "private.md": "hidden", "memory/real.md": "" });
  symlinkSync(path.join(workspace, "private.md"), path.join(workspace, "memory/link.md"));
  for (const name of ["private.md", "memory/../private.md", "memory/link.md"]) {
    await expect(readNote(workspace, name)).rejects.toThrow(/is not a note/);
  }
  expect(await found("hidden")).toEqual([]);
});

test("passages are bounded and in order, and lose no text", () => {
  const line = fc.oneof(fc.constantFrom("", "# Title"), fc.string({ unit: "grapheme", maxLength: 2000, size: "max" }));
  const property = fc.property(fc.array(line), (lines) => {
    const chunks = chunksOf(lines);
    const letters = (texts) => texts.join("").replaceAll(/\s/g, "");
    expect(letters(chunks.map(({ text }) => text))).toBe(letters(lines));
    expect(chunks.every(({ text }) => text.length <= 1200 && text.isWellFormed())).toBe(true);
    expect(chunks.every(({ startLine }, at) => startLine >= (chunks[at - 1]?.endLine ?? 1))).toBe(true);
  });
  fc.assert(property, { seed: 6, numRuns: 40 });
});
