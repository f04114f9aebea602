import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { tgz, zip } from "../../../test/support/archives.ts";
import { unpack } from "./archive.ts";

function saved(bytes) {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), "archive-"));
  onTestFinished(() => fs.rmSync(dir, { recursive: true }));
  fs.writeFileSync(path.join(dir, "file"), bytes);
  return { unpacked: unpack(path.join(dir, "file"), dir, "mine.tgz"), written: () => fs.readdirSync(dir) };
}

describe.each([
  ["tar", tgz],
  ["zip", zip],
])("a %s archive", (_, pack) => {
  test.each([
    ["in a folder", { "package/index.js": "code" }, "package"],
    ["at its top level", { "index.js": "code", "lib/a.js": "" }, "mine"],
    ["beside what macOS adds", { "p/index.js": "code", "__MACOSX/p/._index.js": "", "._p": "" }, "p"],
    ["behind a link that stays inside", { "p/lib/a.js": "code", "p/index.js": { symlink: "lib/a.js" } }, "p"],
  ])("may have its plugin %s", async (_, entries, folder) => {
    const dir = await saved(pack(entries)).unpacked;
    expect([path.basename(dir), fs.readFileSync(path.join(dir, "index.js"), "utf8")]).toEqual([folder, "code"]);
  });

  test.each([
    ["a parent path", { "p/../../out": "" }, /outside|invalid relative path/],
    ["an absolute path", { [path.join(os.tmpdir(), "archive-out")]: "" }, /outside|absolute path/],
    ["a link out of the plugin", { "p/out": { symlink: "../other" } }, /points outside/],
    ["an absolute link", { "p/out": { symlink: os.tmpdir() } }, /points outside/],
    [
      "a link that climbs out of another",
      { "p/here": { symlink: "." }, "p/out": { symlink: "here/.." } },
      /points outside/,
    ],
    ["a file under a link", { "p/lib": { symlink: "." }, "p/LIB/file": "" }, /through a link/],
    ["a huge file", { "p/big": { size: 2 ** 31 } }, /more than 1 GiB/],
  ])("with %s is refused before anything is written", async (_, entries, reason) => {
    const { unpacked, written } = saved(pack({ "p/index.js": "code", ...entries }));
    await expect(unpacked).rejects.toThrow(reason);
    expect(written()).toEqual(["file"]);
  });

  test("that is cut short is reported as such", async () => {
    await expect(saved(pack({ "p/index.js": "code" }).subarray(0, 40)).unpacked).rejects.toThrow(
      "mine.tgz cannot be unpacked",
    );
  });
});

test("a hard link may not leave the archive, or move a symbolic link", async () => {
  await expect(saved(tgz({ "p/a": { hardlink: "../out" } })).unpacked).rejects.toThrow("leads outside");
  const moved = tgz({ "p/lib/up": { symlink: ".." }, "p/up": { hardlink: "p/lib/up" } });
  await expect(saved(moved).unpacked).rejects.toThrow("copies a link");
});

test.each(["", "<html>Not found</html>"])("%j is not an archive", async (text) => {
  await expect(saved(text).unpacked).rejects.toThrow("cannot be unpacked");
});
