import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { Paths } from "../config/paths.ts";
import { randomId } from "../core/values.ts";

// Whoever can write among the gateway's credentials is its operator. Commands prove that with a file that admits them
// once, and so need neither a readable config nor the environment that the gateway has its token from.

const fileOf = ({ stateDir }: Paths, pass: string): string => path.join(stateDir, "credentials/passes", pass);

export function issuePass(paths: Paths): string {
  const pass = randomId();
  mkdirSync(path.dirname(fileOf(paths, pass)), { recursive: true, mode: 0o700 });
  writeFileSync(fileOf(paths, pass), "", { mode: 0o600 });
  return pass;
}

/** Uses the pass up, and says whether it was good. */
export function redeemPass(paths: Paths, pass: unknown): boolean {
  const isGood = typeof pass === "string" && /^[\da-f-]{36}$/.test(pass) && existsSync(fileOf(paths, pass));
  if (isGood) rmSync(fileOf(paths, pass), { force: true });
  return isGood;
}
