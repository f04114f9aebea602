import { existsSync } from "node:fs";
import path from "node:path";
import { Problem } from "../../core/errors.ts";
import { DIST_DIR } from "../../host/dist.ts";
import { npm } from "../install/programs.ts";

export const PRODUCT_DIR: string = path.dirname(DIST_DIR);

/** The folder of the SDK as a package with types. A checkout's quick build leaves those out, so they are made here. */
export async function sdkPackageDir(): Promise<string> {
  const dir = path.join(DIST_DIR, "sdk");
  if (existsSync(path.join(dir, "package.json"))) return dir;
  if (!existsSync(path.join(PRODUCT_DIR, "src"))) {
    throw new Problem("NOT_FOUND", `The Pulseclaw in ${PRODUCT_DIR} was packed without the SDK's types`, {
      fix: 'Install a tarball that "npm pack" made with scripts allowed.',
    });
  }
  await npm(["run", "build:types"], PRODUCT_DIR, "Writing the SDK's types", {});
  return dir;
}

/** The development dependencies that make the SDK's names mean this Pulseclaw, to Node, vitest and an editor alike. */
export async function sdkDependencies(): Promise<Record<string, string>> {
  return { "@openclaw/sdk": `file:${path.join(DIST_DIR, "object-sdk")}`, openclaw: `file:${await sdkPackageDir()}` };
}
