import { existsSync } from "node:fs";
import Module from "node:module";
import path from "node:path";
import { lazy } from "../../core/values.ts";
import { DIST_DIR } from "../../host/dist.ts";
import { NO_SUCH_SUBPATH } from "./node-codes.ts";

export const HOST_PACKAGES: readonly string[] = ["openclaw", "clawdbot", "moltbot", "@openclaw/sdk"];

const SDK_SPECIFIER = /^(?:openclaw|clawdbot|moltbot)\/(?:plugin-sdk(?:\/(.+?))?|(extension-api))(?:\.js)?$/;
const DEPRECATED_PARTS = ["index", "compat", "extension-api"];
const PACKAGE_PATH = /^@?[\w-]+(?:\/[\w-]+)*$/;

/** The part of the SDK that a specifier asks for, whether or not there is such a part. */
export function sdkPartOf(specifier: string): string | undefined {
  if (specifier === "@openclaw/sdk") return "object-sdk";
  const match = SDK_SPECIFIER.exec(specifier);
  return match ? (match[1] ?? match[2] ?? "index") : undefined;
}

export const isDeprecatedPart = (part: string): boolean => DEPRECATED_PARTS.includes(part);

const builtFiles = new Map<string, string>();

function builtFile(folder: string, name: string): string | undefined {
  const key = `${folder}/${name}`;
  if (!builtFiles.has(key)) {
    const file = path.join(DIST_DIR, `${key}.cjs`);
    if (PACKAGE_PATH.test(name) && existsSync(file)) builtFiles.set(key, file);
  }
  return builtFiles.get(key);
}

export const sdkFile = (part: string): string | undefined => builtFile("sdk", part);

/** The host's copy of a library that plugins import without installing it. */
export const suppliedFile = (specifier: string): string | undefined => builtFile("supplied", specifier);

type ResolveFilename = (specifier: string, ...rest: unknown[]) => string;

/** Lets Node's own `require` find the SDK, for dependencies and for plugins that call `createRequire`. */
export const supplySdkToRequire: () => void = lazy(() => {
  const internals = Module as unknown as { _resolveFilename: ResolveFilename };
  const resolve = internals._resolveFilename;
  internals._resolveFilename = (specifier, ...rest) => {
    const part = sdkPartOf(specifier);
    const file = part ? sdkFile(part) : resolve.call(Module, specifier, ...rest);
    if (file) return file;
    const lack = new Error(`"${specifier}" is not a part of the SDK that Pulseclaw has.`);
    throw Object.assign(lack, { code: NO_SUCH_SUBPATH });
  };
});
