import dns from "node:dns";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, afterEach, beforeAll, expect, test, vi } from "vitest";
import { download } from "./download.ts";
import { isPrivateAddress } from "./private-address.ts";
import { loadMedia, saveMedia } from "./store.ts";

const GIF = Buffer.from("R0lGODlhAQABAAAAACwAAAAAAQABAAACAkQBADs=", "base64");
const requests = [];
const server = createServer((request, response) => {
  requests.push({ url: request.url, headers: request.headers });
  const { pathname, searchParams } = new URL(request.url, "http://unused");
  if (pathname === "/to") response.writeHead(302, { location: searchParams.get("url") ?? "/to" }).end();
  else if (pathname === "/stall") response.write("a");
  else if (pathname === "/zip") response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync("a".repeat(1e6)));
  else if (pathname === "/gone") response.writeHead(404).end();
  else response.writeHead(200, { "content-disposition": "attachment; filename*=UTF-8''..%2F%C3%A9.gif" }).end(GIF);
});
const stateDir = mkdtempSync(path.join(tmpdir(), "media-"));
const allowed = { allowPrivateNetwork: true };
let port = 0;
const at = (route, host = "127.0.0.1") => `http://${host}:${port}${route}`;

/** Makes every name resolve to this test's own server. */
const resolveToLoopback = () =>
  vi.spyOn(dns, "lookup").mockImplementation((_name, options, done) => {
    return options.all ? done(null, [{ address: "127.0.0.1", family: 4 }]) : done(null, "127.0.0.1", 4);
  });

beforeAll(async () => {
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  port = server.address().port;
});
afterEach(() => {
  vi.restoreAllMocks();
  requests.length = 0;
});
afterAll(() => {
  server.close().closeAllConnections();
  rmSync(stateDir, { recursive: true });
});

test("gives the bytes, their real type and a plain file name", async () => {
  expect(await download(at("/file"), allowed)).toEqual({ buffer: GIF, contentType: "image/gif", fileName: "é.gif" });
});

test("refuses loopback however it is spelled, and a name that resolves to it", async () => {
  resolveToLoopback();
  for (const host of ["127.0.0.1", "localhost", "0x7f.1", "[::ffff:127.0.0.1]", "files.test"]) {
    await expect(download(at("/file", host))).rejects.toMatchObject({ code: "REFUSED" });
  }
  expect(requests).toEqual([]);
});

test("refuses a redirect to a private address", async () => {
  resolveToLoopback();
  for (const host of ["127.0.0.1", "inner.test"]) {
    const url = at(`/to?url=${at("/file", host)}`, "files.test");
    await expect(download(url, { trustedHosts: ["files.test"] })).rejects.toMatchObject({ code: "REFUSED" });
  }
  expect(requests.filter(({ url }) => url === "/file")).toEqual([]);
});

test("credentials do not follow a redirect to another origin", async () => {
  resolveToLoopback();
  await download(at(`/to?url=${at("/file", "other.test")}`), { ...allowed, headers: { "x-api-key": "secret" } });
  expect(requests.map(({ headers }) => headers["x-api-key"])).toEqual(["secret", undefined]);
});

test.each([
  ["/zip", { maxBytes: 5000 }, /limit of 5000 bytes/],
  ["/stall", { timeoutMs: 100 }, /took more than 100 ms/],
  ["/to", {}, /redirected more than 5 times/],
  ["/to?url=file:///x", {}, /Only a full http/],
  ["/gone", {}, /HTTP 404/],
])("%s fails with a reason", async (route, options, reason) => {
  await expect(download(at(route), { ...allowed, ...options })).rejects.toThrow(reason);
});

test("tells private addresses from public ones", () => {
  const inner = ["10.1.2.3", "172.31.0.1", "100.64.0.1", "169.254.0.7", "::1", "::", "fe80::1%eth0", "64:ff9b::a00:1"];
  const outer = ["172.32.0.1", "100.128.0.1", "2600::1", "64:ff9b::b00:1", "::ffff:11.0.0.1"];
  expect([...inner, ...outer].filter(isPrivateAddress)).toEqual(inner);
});

test("a saved file stays in the media folder and can be loaded again", async () => {
  const saved = await saveMedia({ stateDir }, GIF, { fileName: "../../my cat.exe" });
  expect(path.relative(stateDir, saved.path)).toMatch(/^media\/inbound\/my_cat---[\w-]+\.gif$/);
  expect((await loadMedia(saved.path, { roots: [stateDir] })).buffer).toEqual(GIF);
  await expect(saveMedia({ stateDir }, GIF, { folder: "../x" })).rejects.toThrow(/outside the media folder/);
});

test("a local file outside the roots is refused, also through a link", async () => {
  const root = path.join(stateDir, "workspace");
  mkdirSync(root);
  writeFileSync(path.join(stateDir, "private.txt"), "private");
  symlinkSync(path.join(stateDir, "private.txt"), path.join(root, "link.txt"));
  for (const source of ["../private.txt", "link.txt", "../missing.txt"]) {
    await expect(loadMedia(source, { roots: [root] })).rejects.toMatchObject({ code: "REFUSED" });
  }
  await expect(loadMedia("missing.txt", { roots: [root] })).rejects.toMatchObject({ code: "NOT_FOUND" });
});
