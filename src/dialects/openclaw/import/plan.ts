import type { Sender } from "../../../channels/pairing.ts";
import type { ConfigChange } from "../../../config/changes.ts";
import type { Profiles } from "../../../models/credentials.ts";
import type { InstallRecord } from "../../../plugins/install/shelf.ts";
import type { ConversationMove } from "./conversations.ts";
import type { Relocation } from "./relocation.ts";
import type { Source } from "./source.ts";

export interface Item {
  kind: "config" | "files" | "plugin" | "key" | "pairing" | "commands" | "chat" | "data";
  name: string;
  detail?: string;
}

export interface PluginMove {
  id: string;
  dir: string;
  /** The `node_modules` around it, into which npm lifted its dependencies. */
  modulesDir?: string;
  record: InstallRecord;
}

/** All that an import will do. Making it writes nothing, so a dry run says what a real one does. */
export class Plan {
  readonly source: Source;
  readonly relocation: Relocation;
  readonly carried: Item[] = [];
  readonly left: Item[] = [];
  /** What the user should know or do. */
  readonly notes: string[] = [];

  /** Files and folders to copy, by their path in either state folder. */
  readonly copies: string[] = [];
  /** Paths in the source that a copy passes over, since their contents come another way or not at all. */
  readonly skipped = new Set<string>();
  /** New text, by its path in the state folder. */
  readonly writes = new Map<string, string>();
  readonly configChanges: ConfigChange[] = [];
  readonly plugins: PluginMove[] = [];
  readonly senders: Sender[] = [];
  readonly pluginState: { pluginId: string; key: string; value: unknown }[] = [];
  readonly conversations: ConversationMove[] = [];
  profiles: Profiles = {};

  constructor(source: Source, relocation: Relocation) {
    this.source = source;
    this.relocation = relocation;
  }

  carry(kind: Item["kind"], name: string, detail?: string): void {
    this.carried.push({ kind, name, detail });
  }

  leave(kind: Item["kind"], name: string, why: string): void {
    this.left.push({ kind, name, detail: why });
  }
}
