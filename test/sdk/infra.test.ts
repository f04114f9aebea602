import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { inferToolMetaFromArgs } from "../../src/sdk/subpaths/agent-runtime.ts";
import { resolveAgentMaxConcurrent } from "../../src/sdk/subpaths/config-runtime.ts";
import * as infra from "../../src/sdk/subpaths/infra-runtime.ts";
import { buildOpenAISpeechProvider } from "../../src/sdk/subpaths/speech.ts";

test.each([
  ["https://api.example.com", "Example.com", true],
  ["https://badexample.com", "example.com", false],
  ["https://example.com.", "other.org, *.example.com", true],
  ["https://example.com", "example.com:80", false],
  ["http://[::1]:8080", "[::1]:8080", true],
  ["http://[::1]", "::1", true],
  ["http://10.2.3.4", "10.0.0.0/8", true],
  ["http://11.2.3.4", "10.0.0.0/8 10.* 11.0.0.0/99", false],
  ["http://10.2.3.4", "10.2.*", true],
  ["http://10.2.3.4", "10.*.3.4", true],
  ["https://example.com", "*", true],
  ["https://example.com", "", false],
  ["no address", "*", false],
])("%s under NO_PROXY=%s is direct: %s", (url, NO_PROXY, isDirect) => {
  expect(infra.matchesNoProxy(url, { NO_PROXY })).toBe(isDirect);
});

test("a call's summary is one short line, without what it writes", () => {
  expect(inferToolMetaFromArgs("write", { path: "notes.md", content: "secret" })).toBe("notes.md");
  expect(inferToolMetaFromArgs("exec", { command: "ls\n".repeat(500) })).toMatch(/^(ls ){53}…$/);
  expect(inferToolMetaFromArgs("login", { token: "secret" })).toBeUndefined();
});

test("a home folder is shortened, unless the path could leave it", () => {
  const paths = ["/home/ann/work", "C:\\Users\\ann\\work", "/home/ann/../bob", "/srv/home/ann"];
  expect(paths.map(infra.formatApprovalDisplayPath)).toEqual(["~/work", "~/work", "/home/ann/../bob", "/srv/home/ann"]);
});

test("approval buttons send the commands that are allowed", () => {
  const commands = (request) =>
    infra
      .buildExecApprovalPresentation({ approvalCommandId: "a1", ...request })
      ?.blocks[0].buttons.map(({ value }) => value);
  expect(commands({ ask: "always" })).toEqual(["/approve a1 allow-once", "/approve a1 deny"]);
  expect(commands({ allowedDecisions: ["allow-always"] })).toEqual(["/approve a1 allow-always"]);
  expect(commands({ allowedDecisions: [] })).toBeUndefined();
});

test("at least one turn may run", () => {
  const limitOf = (maxConcurrent) => resolveAgentMaxConcurrent({ agents: { defaults: { maxConcurrent } } });
  expect([2.5, 0, undefined].map(limitOf)).toEqual([2, 1, 8]);
});

test("another vendor's speech has no address until it is given one", async () => {
  const request = { text: "hi", providerConfig: { apiKey: "acme-key" } };
  await expect(buildOpenAISpeechProvider({ id: "acme" }).synthesize(request)).rejects.toThrow(
    "tts.providers.acme.baseUrl",
  );
});

test("a file is not written through a link that leaves its root", async () => {
  const outside = mkdtempSync(path.join(tmpdir(), "pulseclaw-test-"));
  onTestFinished(() => rmSync(outside, { recursive: true }));
  const [rootDir, write] = [path.join(outside, "root"), vi.fn()];
  mkdirSync(rootDir);
  symlinkSync(outside, path.join(rootDir, "up"));
  await expect(infra.writeExternalFileWithinRoot({ rootDir, path: "up/file", write })).rejects.toThrow("is outside");
  await infra.writeExternalFileWithinRoot({ rootDir, path: "new/file", write });
  expect(write.mock.calls).toEqual([[path.join(rootDir, "new/file")]]);
});
