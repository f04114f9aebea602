import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { expect, test } from "vitest";

const SDK = path.resolve(import.meta.dirname, "../../dist/sdk");
const require = createRequire(import.meta.url);

/** The bytes of code that reading one export makes a fresh process load. */
function bytesLoadedBy(subpath, name) {
  const script = `
    if (!require(${JSON.stringify(path.join(SDK, `${subpath}.cjs`))}).${name}) process.exit(1);
    console.log(Object.keys(require.cache).reduce((sum, file) => sum + fs.statSync(file).size, 0));`;
  return Number(execFileSync(process.execPath, ["-e", script], { encoding: "utf8" }));
}

test("every export of every subpath has a value, with no gateway running", () => {
  const files = readdirSync(SDK).filter((file) => file.endsWith(".cjs"));
  const empty = files.flatMap((file) =>
    Object.entries(require(path.join(SDK, file))).flatMap(([name, value]) =>
      value === undefined ? `${file} ${name}` : [],
    ),
  );
  expect(files.length).toBeGreaterThan(150);
  expect(empty).toEqual([]);
});

test("one export does not load the rest of its subpath", () => {
  const withZod = bytesLoadedBy("channel-config-schema", "DmPolicySchema");
  expect(bytesLoadedBy("core", "DEFAULT_ACCOUNT_ID")).toBeLessThan(withZod / 10);
  expect(bytesLoadedBy("channel-config-schema", "buildChannelConfigSchema")).toBeLessThan(withZod / 2);
  expect(bytesLoadedBy("infra-runtime", "minSecurity")).toBeLessThan(withZod / 10);
  expect(bytesLoadedBy("index", "emptyPluginConfigSchema")).toBeLessThan(withZod / 2);
});

test("Node's own import finds a subpath's names", () => {
  const script = `import { normalizeAccountId } from ${JSON.stringify(path.join(SDK, "core.cjs"))};
    console.log(normalizeAccountId(" My Bot "));`;
  expect(execFileSync(process.execPath, ["--input-type=module", "-e", script], { encoding: "utf8" })).toBe("my-bot\n");
});

test("a name means the same thing in every subpath", () => {
  const root = require(path.join(SDK, "index.cjs"));
  expect(require(path.join(SDK, "compat.cjs")).KeyedAsyncQueue).toBe(root.KeyedAsyncQueue);
  expect(require(path.join(SDK, "account-id.cjs")).normalizeAccountId).toBe(root.normalizeAccountId);
});

test("a broad subpath loads nothing until an export is read, even with code that no other shares", () => {
  const script = `for (const name of ["agent-runtime", "infra-runtime", "provider-stream"]) require(${JSON.stringify(SDK)} + "/" + name + ".cjs");
    console.log(Object.keys(require.cache).length);`;
  expect(Number(execFileSync(process.execPath, ["-e", script], { encoding: "utf8" }))).toBe(3);
});
