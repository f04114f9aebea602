import type { Fields } from "../../../core/values.ts";

export type Action = (...args: unknown[]) => unknown;

/** Replaces each function of the `owners` whose name matches. */
export function replaceFunctions(
  owners: object[],
  names: RegExp,
  replace: (action: Action, name: string) => Action,
): void {
  for (const owner of owners as Fields[]) {
    for (const name of Object.getOwnPropertyNames(owner).filter((each) => names.test(each))) {
      if (typeof owner[name] === "function") owner[name] = replace(owner[name] as Action, name);
    }
  }
}
