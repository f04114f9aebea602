import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { stringify } from "yaml";
import { parseMarkdown } from "./front-matter.ts";

const fieldsOf = async (front) => (await parseMarkdown(`---\n${front}\n---\nBody`)).fields;

describe("front matter", () => {
  it.each([
    ["description: Sorts mail. Note: newest first", "Sorts mail. Note: newest first"],
    ["description: Posts to #general", "Posts to #general"],
    ["description: Starts here\n  and goes on: there", "Starts here and goes on: there"],
    ['description: "Quoted" at first', '"Quoted" at first'],
    ["description: [beta] Sorts mail", "[beta] Sorts mail"],
    ["description: *Bold* claim", "*Bold* claim"],
    ['description: "In C:\\Users"', "In C:\\Users"],
    ["description: >-\n  Folded\n  text", "Folded text"],
    ["# A comment\nDescription: Any case\n# Another", "Any case"],
  ])("reads %j", async (front, description) => {
    expect(await fieldsOf(`${front}\nname: mail`)).toEqual({ name: "mail", description });
  });

  it.each([
    'metadata: {"openclaw": {"os": ["linux"]}}',
    'metadata:\n  {\n    "openclaw": { "os": ["linux",], },\n  }',
    'metadata: {\n"openclaw": {"os": ["linux"]}\n}',
    "metadata:\n  openclaw:\n    os:\n      - linux",
    "metadata:\n\topenclaw:\n\t\tos: [linux]",
  ])("keeps the requirements in %j beside a key that is not YAML", async (metadata) => {
    expect((await fieldsOf(`description: a: b\n${metadata}`)).metadata).toEqual({ openclaw: { os: ["linux"] } });
  });

  it("reads a file saved on Windows like a clean one", async () => {
    const parsed = await parseMarkdown("\uFEFF\r\n--- \r\nname: mail\r\n---\r\nOne\r\n---\r\nTwo\r\n");
    expect(parsed).toEqual({ fields: { name: "mail" }, body: "One\n---\nTwo" });
  });

  it("takes a file without any, or with an empty one, as text", async () => {
    expect(await parseMarkdown("Tidy up.")).toEqual({ fields: {}, body: "Tidy up." });
    expect(await parseMarkdown("---\n---\nA\n---\nB")).toEqual({ fields: {}, body: "A\n---\nB" });
  });

  it("follows a few aliases, and refuses many", async () => {
    expect(await fieldsOf("a: [&x 1, *x]")).toEqual({ a: [1, 1] });
    await expect(fieldsOf(`a: [&x 1${", *x".repeat(21)}]`)).rejects.toThrow("more than 20 YAML aliases");
  });

  it("agrees with YAML on whatever YAML writes", async () => {
    const squeeze = (text) => text.replaceAll(/\s+/g, " ").trim();
    const property = fc.asyncProperty(fc.string({ maxLength: 200, size: "max" }), async (description) => {
      expect(squeeze((await fieldsOf(stringify({ description, name: "x" }))).description)).toBe(squeeze(description));
    });
    await fc.assert(property, { seed: 7, numRuns: 300 });
  });
});
