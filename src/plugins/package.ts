import type { JsonSchema } from "../core/json-schema.ts";
import { type Fields, listOf } from "../core/values.ts";
import type { BundleContents } from "./bundle.ts";

/** Where discovery found a plugin. */
export type PluginOrigin = "config" | "workspace" | "global" | "bundled";

/** What a plugin's folder says of itself, read without running any of its code. Plain data. */
export interface PluginPackage {
  id: string;
  name: string;
  version?: string;
  description?: string;
  rootDir: string;
  origin: PluginOrigin;
  /** `openclaw` for a plugin with code, in any dialect, and `bundle` for a pack made for another assistant. */
  format: "openclaw" | "bundle";
  /** The modules to load, as absolute paths. */
  entryFiles: string[];
  /** It is one file with no manifest, so the rest of `rootDir` is not its own. */
  isLoneFile?: boolean;
  /** A lighter module that is enough to set a channel up. */
  setupEntryFile?: string;
  /** Set while its channel is being set up, when nothing else of it should load. */
  setupOnly?: boolean;
  /** `memory` and `context-engine` compete for a slot. Any other kind is a label. */
  kinds: string[];
  configSchema?: JsonSchema;
  /** The ids of the channels and model providers that it declares. */
  channels: string[];
  providers: string[];
  /** Absent means trusted. */
  permissions?: string[];
  multiInstance: boolean;
  minHostVersion?: string;
  /** `openclaw.plugin.json` as written, and the `openclaw` field of `package.json`, for fields that one part reads. */
  manifest: Fields;
  packageFields: Fields;
  bundle?: BundleContents;
  /** Why the folder cannot be loaded. The other fields then hold whatever could be read. */
  error?: string;
}

/** A package that declares nothing yet. */
export function blankPackage(id: string, rootDir: string, origin: PluginOrigin): PluginPackage {
  const nothing = { entryFiles: [], kinds: [], channels: [], providers: [], manifest: {}, packageFields: {} };
  return { id, name: id, rootDir, origin, format: "openclaw", multiInstance: false, ...nothing };
}

/** The environment variables that a plugin asks to read. */
export const declaredVariables = ({ packageFields, manifest }: PluginPackage): string[] =>
  listOf(packageFields.env ?? manifest.env).map(String);
