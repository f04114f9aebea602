import fc from "fast-check";
import { expect, test } from "vitest";
import { sanitizeUntrustedFileName } from "./downloads.ts";

test("a stranger's file name fits a file system, in whole characters and with no folder", () => {
  const names = fc.string({ unit: "grapheme", maxLength: 400, size: "max" });
  const isSafe = (name) => Buffer.byteLength(name) <= 200 && name.isWellFormed() && !/[/\\]|^\.{0,2}$/.test(name);
  fc.assert(
    fc.property(names, (given) => isSafe(sanitizeUntrustedFileName(`../${given}`, "file"))),
    { seed: 1 },
  );
  expect(sanitizeUntrustedFileName("报".repeat(100), "file")).toBe("报".repeat(66));
});
