import { isRecord } from "../../core/values.ts";
import type { PluginLink } from "../link.ts";
import { loaderOf } from "../plugin-loader.ts";

/**
 * What OpenClaw has at the top of `api` and `api.runtime`. Plugins try other names there, as in `runtime.log?.()`,
 * and lose nothing when they find none.
 */
const OPENCLAW_HAS: Record<string, RegExp> = {
  api: /^(register[A-Z].*|runtimeSource|sendSessionAttachment|scheduleSessionTurn|unscheduleSessionTurnsByTag)$/,
  "api.runtime": /^(decisions|hooks|musicGeneration|nodes|sandbox|tasks|videoGeneration|worktrees)$/,
};

function noteAbsent(link: PluginLink, owner: string, name: string | symbol): void {
  if (typeof name !== "string") return;
  loaderOf(link).sdk.noteLack(name, owner, { isGuess: OPENCLAW_HAS[owner]?.test(name) === false });
}

const apiLinks = new WeakMap<object, PluginLink>();

/** Only a read that finds nothing on an `api` gets as far as its prototype, so the others cost no more. */
const API_PROTOTYPE = new Proxy(
  {},
  {
    get(inherited, name, api) {
      const link = apiLinks.get(api);
      if (link && !(name in inherited)) noteAbsent(link, "api", name);
      return Reflect.get(inherited, name, api);
    },
  },
);

/** Has `api` report the members that its plugin looks for in vain. */
export function watchApi<Api extends object>(link: PluginLink, api: Api): Api {
  apiLinks.set(api, link);
  return Object.setPrototypeOf(api, API_PROTOTYPE);
}

/** The same for a group of methods, such as `api.runtime`, and for the groups in it. */
export function watchMembers<Group extends object>(link: PluginLink, owner: string, group: Group): Group {
  const views = new WeakMap<object, object>();
  return new Proxy(group, {
    get(members, name) {
      const member: unknown = Reflect.get(members, name);
      if (!(name in members)) noteAbsent(link, owner, name);
      if (!isRecord(member) || typeof name !== "string") return member;
      if (!views.has(member))
        views.set(member, isGroup(member) ? watchMembers(link, `${owner}.${name}`, member) : member);
      return views.get(member);
    },
  });
}

/** Data and instances of classes are handed over as they are, since a proxy can be neither cloned nor used as one. */
function isGroup(value: unknown): boolean {
  if (!isRecord(value) || Object.getPrototypeOf(value) !== Object.prototype || Object.isFrozen(value)) return false;
  return Object.values(Object.getOwnPropertyDescriptors(value)).some(
    (member) => member.get || typeof member.value === "function" || isGroup(member.value),
  );
}
