import { mkdirSync, symlinkSync } from "node:fs";
import path from "node:path";
import { runProgram } from "../../src/core/run-program.ts";

export const CHECKOUT = path.resolve(import.meta.dirname, "../..");

/** Runs a program as a user would, outside this test run, and returns its stdout. It throws unless the program succeeds. */
export async function run(command, args, cwd, env = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(VITEST|npm_(?!config_))/.test(name));
  const options = { cwd, env: { ...Object.fromEntries(inherited), NO_COLOR: "1", ...env }, timeoutMs: 240_000 };
  const { code, stdout, stderr } = await runProgram(command, args, options);
  if (code !== 0) throw new Error(`${command} ${args.join(" ")} failed:\n${stdout}${stderr}`);
  return stdout;
}

/** What `npm install` would give a new plugin, from this checkout's own copies. */
export function lendModules(folder) {
  const lent = ["vitest", "typescript", "@types/node", "@sinclair/typebox"].map((name) => [
    name,
    `node_modules/${name}`,
  ]);
  for (const [name, source] of [...lent, ["openclaw", "dist/sdk"], ["@openclaw/sdk", "dist/object-sdk"]]) {
    const link = path.join(folder, "node_modules", name);
    mkdirSync(path.dirname(link), { recursive: true });
    symlinkSync(path.join(CHECKOUT, source), link, "junction");
  }
}
