import type { Awaitable, Fields } from "../core/values.ts";

/** A plugin's own part of the command line. */
export interface CliCommands {
  /** The top-level commands, as far as they are known without asking. */
  names: string[];
  list(): Awaitable<{ name: string; aliases: string[]; description: string }[]>;
  /** Parses and runs `argv`, which starts with the command's name, and resolves to the exit code. */
  run(argv: string[]): Awaitable<number>;
}

/** With one of these, a change of the plugin's own config is handed to it in place of a reload. */
export interface ConfigListener {
  onChange(next: Fields, previous: Fields): Awaitable<void>;
}

declare module "../core/registry.ts" {
  interface Contributions {
    cli: CliCommands;
    configListener: ConfigListener;
  }
}
