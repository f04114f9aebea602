import type { Host } from "../../host/host.ts";
import type { PluginRecord } from "../record.ts";

/** All that the installer needs of a host, so that a command need not open the database or load a plugin. */
export type InstallHost = Pick<Host, "paths" | "config">;

/** Where a plugin stands in a running gateway. A `failure` of a loaded plugin means that its old load carries on. */
export interface Applied {
  plugin?: PluginRecord;
  failure?: string;
}

export interface InstallOptions {
  /** Records the exact version, so that an update keeps it. */
  pin?: boolean;
  /** Replaces another package that has the same id, or a version whose config the new one rejects. */
  force?: boolean;
  /** Packages whose install scripts may run. */
  allowScripts?: string[];
  /** Fetches and checks, and changes nothing. */
  dryRun?: boolean;
  /** Asks the user a question. Without it, the answer is no. */
  confirm?(question: string): Promise<boolean>;
  /** Has the running gateway, if there is one, take the change now. */
  apply?(id: string): Promise<Applied | undefined>;
  /** Told when a slow step begins. */
  onProgress?(step: string): void;
  signal?: AbortSignal;
}

/** One install under way. */
export interface Job extends InstallOptions {
  host: InstallHost;
  /** An empty folder for downloads, removed afterwards. */
  scratchDir: string;
  /** What the user should know when it is over. */
  notes: string[];
}

/** Where a plugin came from. */
export interface Provenance {
  source: string;
  /** Fetches it again from the same source, whatever the working folder. */
  spec: string;
  /** A hash of the download, or a commit. */
  integrity?: string;
}

export interface Fetched extends Provenance {
  /** The plugin's files, inside the scratch folder. Its name is the id of a plugin that states none. */
  dir: string;
  /** The folder that `file:` dependencies are relative to, if that is not `dir`. */
  originalDir?: string;
}

export interface Source {
  accepts(spec: string): boolean;
  fetch(spec: string, job: Job): Promise<Fetched>;
}
