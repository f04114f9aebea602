import { isDeepStrictEqual } from "node:util";
import { Problem } from "openclaw/plugin-sdk/plugin-kit";
import { openRecords, type PluginRecords } from "openclaw/plugin-sdk/records";
import { collapse } from "../language/json.ts";
import type { Context } from "../run/context.ts";
import type { Command } from "./command.ts";

/** Each agent has values of its own, and so has each guest's session, as with the workspace. */
const stateOf = ({ caller }: Context): PluginRecords<unknown> =>
  openRecords(`state:${caller.isOwner ? caller.agentId : caller.sessionKey}`);

/** Stores a value and tells how it compares with the one that it replaces. */
export async function swap(
  key: string,
  after: unknown,
  context: Context,
): Promise<{ changed: boolean; before: unknown }> {
  const before = (await stateOf(context).get(key)) ?? null;
  await stateOf(context).set(key, after);
  return { changed: !isDeepStrictEqual(before, after), before };
}

export const STATE_COMMANDS: Record<string, Command> = {
  "state.get": {
    operands: [1, 1],
    run: async (_, { operands: [key = ""] }, context) => [(await stateOf(context).get(key)) ?? null],
  },
  "state.set": {
    operands: [1, 1],
    async run({ items }, { operands: [key = ""] }, context) {
      await stateOf(context).set(key, collapse(items));
      return [collapse(items)];
    },
  },
  "diff.last": {
    options: ["key"],
    operands: [0, 1],
    async run({ items }, args, context) {
      const [key, after] = [args.text("key") ?? args.operands[0], collapse(items)];
      if (!key) throw new Problem("BAD_INPUT", "It needs --key.");
      return [{ kind: "diff.last", key, ...(await swap(key, after, context)), after }];
    },
  },
};
