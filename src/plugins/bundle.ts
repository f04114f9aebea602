import type { Fields } from "../core/values.ts";

export type BundleFormat = "codex" | "claude" | "cursor";

/** What a pack made for another assistant holds. Paths are absolute and lie inside it. */
export interface BundleContents {
  format: BundleFormat;
  /** Every kind of content that was detected, whether or not it is used. */
  capabilities: string[];
  /** Folders of skills, or single skills. */
  skillPaths: string[];
  /** Folders of Markdown commands, or single commands. */
  commandPaths: string[];
  /** Folders that hold a `HOOK.md` and its handler. */
  hookDirs: string[];
  /** By name, as written: variables are filled in when a server starts. */
  mcpServers: Record<string, unknown>;
  /** What each settings file comes to, in the shape of the config. */
  defaults: Fields[];
  /** One sentence for each thing that was detected and is not used. */
  notRun: string[];
  faults: BundleFault[];
}

/** A file that would be used, and is broken. */
export interface BundleFault {
  part: "mcpServers" | "settings";
  /** From the bundle's folder. */
  file: string;
  message: string;
}
