import type { Caller } from "../core/caller.ts";
import type { Reply } from "../core/messages.ts";
import type { Awaitable } from "../core/values.ts";

export interface CommandCall {
  /** What follows the name, trimmed. */
  args: string;
  /** The whole message. */
  text: string;
  caller: Caller;
  isAuthorized: boolean;
}

/** An answer for the sender, or a prompt that the model gets in place of what they typed. */
export type CommandOutcome = Reply | { prompt: string };

/** A slash command. */
export interface Command {
  /** Without the slash, in lower case. */
  name: string;
  description: string;
  /** Without this, a message with text after the name goes to the model. */
  acceptsArgs?: boolean;
  /** `authorized`, the default, is any sender whom the channel lets run commands. `owner` is stricter. */
  access?: "anyone" | "authorized" | "owner";
  /** Runs at once, even while the session is in a turn, as `/stop` and `/approve` must. */
  immediate?: boolean;
  run(call: CommandCall): Awaitable<CommandOutcome>;
}

/** Commands that are known only at the time of asking, such as skills. Registered commands come first. */
export interface CommandSource {
  list(caller: Caller): Awaitable<Command[]>;
}

declare module "../core/registry.ts" {
  interface Contributions {
    command: Command;
    commandSource: CommandSource;
  }
}

/** Chat apps allow only underscores in the names on their command menus. */
export const commandKeyOf = (name: string): string => name.toLowerCase().replaceAll("-", "_");
