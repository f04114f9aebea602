import type { Caller } from "../core/caller.ts";
import { detailsOf, messageOf } from "../core/errors.ts";
import type { Entry } from "../core/registry.ts";
import type { Scope } from "../core/scope.ts";
import { memoize } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import { policyFor, type Subject } from "./policy.ts";
import type { Tool } from "./tool.ts";

const FACTORY_TIMEOUT_MS = 15_000;
/** The longest name that every provider accepts. */
const LONGEST_NAME = 64;

/** Whichever plugin fills the memory slot offers these. */
const MEMORY_TOOLS = ["memory_search", "memory_get"];

/** A tool under the name that models and clients call it by. */
export interface OfferedTool extends Subject {
  name: string;
  scope: Scope;
  tool: Tool;
}

/** A factory holds on to the names that it declared, even for a caller to whom it gives no tool. */
type Listing = Omit<OfferedTool, "tool"> & { tool?: Tool };
type Source = Entry<"tool">;

interface Catalog {
  byName: Map<string, Listing>;
  listings: Listing[];
}

function catalogOf(sources: readonly Source[], made?: Map<Source, Tool[]>): Catalog {
  const byName = new Map<string, Listing>();
  for (const source of sources) {
    const { item, scope } = source;
    const tools = Array.isArray(item.tools) ? item.tools : (made?.get(source) ?? []);
    for (const registered of new Set([...item.names, ...tools.map(({ name }) => name)])) {
      const name = freeName(registered, scope, byName);
      if (!name) continue;
      const tool = tools.find((each) => each.name === registered);
      const owner = scope.isCore ? ["group:openclaw"] : [scope.id, "group:plugins"];
      if (tool?.groups?.includes("mcp")) owner.push("bundle-mcp");
      if (MEMORY_TOOLS.includes(registered)) owner.push("group:memory");
      const answersTo = [name, registered, ...owner, ...(tool?.groups ?? []).map((group) => `group:${group}`)];
      byName.set(name, { name, scope, tool, answersTo, optional: item.optional === true });
    }
  }
  return { byName, listings: [...byName.values()] };
}

function freeName(registered: string, scope: Scope, taken: Map<string, Listing>): string | undefined {
  const portable = (name: string): string => name.replaceAll(/[^\w-]/g, "_").slice(0, LONGEST_NAME);
  const holder = taken.get(portable(registered))?.scope;
  const name = portable(holder ? `${scope.id}__${registered}` : registered);
  if (taken.has(name)) {
    scope.warn(`The tool "${registered}" is left out, because it is registered more than once.`);
    return undefined;
  }
  if (name !== registered) {
    const why = holder
      ? `${holder.isCore ? "the gateway" : `"${holder.id}"`} has that name`
      : "models refuse that name";
    scope.warn(`The tool "${registered}" is offered as "${name}", because ${why}.`);
  }
  return name;
}

const fixedPartOf = memoize((sources: readonly Source[]) => ({
  catalog: catalogOf(sources),
  factories: sources.filter(({ item }) => !Array.isArray(item.tools)),
}));

/** With `wanted`, only the factories that can bear on that name are asked. */
async function catalogFor({ registry }: Host, caller: Caller, wanted?: string): Promise<Catalog> {
  const sources = registry.list("tool");
  const { catalog, factories } = fixedPartOf(sources);
  const known = wanted === undefined ? undefined : catalog.byName.get(wanted);
  const possible = factories.filter(({ item }) => !item.prefix || !wanted || wanted.includes(item.prefix));
  const asked = known
    ? possible.filter(({ item, scope }) =>
        item.names.length > 0 ? !known.tool && scope === known.scope : scope.order <= known.scope.order,
      )
    : possible;
  if (asked.length === 0) return catalog;
  const made = await Promise.all(asked.map(async (source) => [source, await make(source, caller)] as const));
  return catalogOf(sources, new Map(made));
}

async function make({ item, scope }: Source, caller: Caller): Promise<Tool[]> {
  try {
    const factory = item.tools as Exclude<typeof item.tools, Tool[]>;
    return await scope.call("a tool factory", FACTORY_TIMEOUT_MS, () => factory(caller));
  } catch (error) {
    scope.warn(`A tool factory failed, so its tools are missing: ${messageOf(error)}`);
    scope.log.debug(detailsOf(error));
    return [];
  }
}

/** Gives a function that says why a tool is kept from this caller, if it is. */
function judge({ config }: Host, caller: Caller, { listings }: Catalog): (listing: Listing) => string | undefined {
  const whyHidden = policyFor(config.current, caller, listings);
  return (listing) => {
    const { tool } = listing;
    if (!tool || tool.isAvailable?.(caller) === false) return "it is not set up, or not offered in this conversation";
    return tool.ownerOnly && !caller.isOwner ? "it is for the operator and approvers only" : whyHidden(listing);
  };
}

/** The tools that this caller may use. */
export async function toolsFor(host: Host, caller: Caller): Promise<OfferedTool[]> {
  const catalog = await catalogFor(host, caller);
  const whyHidden = judge(host, caller, catalog);
  return catalog.listings.filter((listing): listing is OfferedTool => !whyHidden(listing));
}

export async function hiddenTools(
  host: Host,
  caller: Caller,
): Promise<{ name: string; scope: Scope; reason: string }[]> {
  const catalog = await catalogFor(host, caller);
  const whyHidden = judge(host, caller, catalog);
  return catalog.listings.flatMap((listing) => {
    const reason = whyHidden(listing);
    return reason ? [{ name: listing.name, scope: listing.scope, reason }] : [];
  });
}

/** The tool of this name, or the reason why this caller cannot have it. */
export async function findTool(host: Host, caller: Caller, name: string): Promise<OfferedTool | string> {
  const catalog = await catalogFor(host, caller, name);
  const listing = catalog.byName.get(name);
  if (!listing) return "no loaded plugin offers it";
  return judge(host, caller, catalog)(listing) ?? (listing as OfferedTool);
}
