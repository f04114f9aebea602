import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import * as v from "valibot";
import { Problem } from "../../core/errors.ts";
import { withoutPassword } from "../install/programs.ts";
import type { InstallHost, Job } from "../install/request.ts";
import { clawHubSettings } from "../install/settings.ts";
import { ClawHub } from "../install/sources/clawhub.ts";
import { addedMarketplaces, claudesMarketplaces, type KnownMarketplace, rememberMarketplace } from "./known.ts";
import { openMarketplace } from "./open.ts";

export const CLAWHUB = "clawhub";
const CLAWHUB_PAGE = 100;

/** A plugin on offer. */
export interface Offer {
  name: string;
  version?: string;
  description?: string;
  /** What to give to `plugins install`. */
  install: string;
}

async function withJob<T>(host: InstallHost, work: (job: Job) => Promise<T>): Promise<T> {
  const scratchDir = await mkdtemp(path.join(tmpdir(), "pulseclaw-marketplace-"));
  try {
    return await work({ host, scratchDir, notes: [] });
  } finally {
    await rm(scratchDir, { recursive: true, force: true });
  }
}

export function listMarketplaces({ paths }: InstallHost): KnownMarketplace[] {
  const added = addedMarketplaces(paths);
  const claudes = claudesMarketplaces().filter(({ name }) => !added.some((own) => own.name === name));
  return [...added, ...claudes].map((known) => ({ ...known, source: withoutPassword(known.source) }));
}

export async function addMarketplace(
  host: InstallHost,
  given: string,
  alias?: string,
): Promise<{ name: string; count: number }> {
  const { source, entries, ...marketplace } = await withJob(host, (job) => openMarketplace(given, job));
  const name = alias ?? marketplace.name;
  const fix = "Give it another name with --name.";
  if (!/^[a-z][\w.-]*$/i.test(name) || [CLAWHUB, "latest"].includes(name)) {
    throw new Problem("BAD_INPUT", `A marketplace cannot be called "${name}"`, { fix });
  }
  const rival = addedMarketplaces(host.paths).find((known) => known.name === name && known.source !== source);
  if (rival)
    throw new Problem("CONFLICT", `"${name}" is already the marketplace ${withoutPassword(rival.source)}`, { fix });
  await mkdir(host.paths.stateDir, { recursive: true, mode: 0o700 });
  await rememberMarketplace(host.paths, name, source);
  return { name, count: entries.length };
}

export async function removeMarketplace(host: InstallHost, name: string): Promise<void> {
  const known = listMarketplaces(host).find((candidate) => candidate.name === name);
  if (!known) throw new Problem("NOT_FOUND", `There is no marketplace "${name}".`);
  if (known.addedBy === "claude")
    throw new Problem("REFUSED", `"${name}" is in Claude's own list`, { fix: "Remove it in Claude." });
  await rememberMarketplace(host.paths, name, undefined);
}

export async function offersOf(host: InstallHost, given: string): Promise<Offer[]> {
  const { entries } = await withJob(host, (job) => openMarketplace(given, job));
  const isKnown = listMarketplaces(host).some(({ name }) => name === given);
  return entries.map(({ name, version, description }) => {
    const install = isKnown ? `${name}@${given}` : `${name} --marketplace ${withoutPassword(given)}`;
    return { name, version, description, install };
  });
}

const text = v.nullish(v.string());
const item = v.object({ name: v.string(), summary: text, latestVersion: text });
const page = v.object({ items: v.array(item), nextCursor: text });
const matches = v.object({ results: v.array(v.object({ score: v.number(), package: item })) });

/** ClawHub's plugins: the best matches of a query, or without one as it lists them. */
export async function browseClawHub(host: InstallHost, limit: number, query?: string): Promise<Offer[]> {
  if (!clawHubSettings(host.config.current).enabled) {
    throw new Problem("REFUSED", "ClawHub is switched off by plugins.clawhub.enabled.");
  }
  const ranked = await withJob(host, (job) => {
    const families = ["code-plugin", "bundle-plugin"];
    return Promise.all(families.map((family) => rankFamily(new ClawHub(job), family, limit, query)));
  });
  return ranked
    .flat()
    .sort((a, b) => b.score - a.score)
    .slice(0, limit)
    .map(({ package: { name, summary, latestVersion } }) => ({
      name,
      version: latestVersion ?? undefined,
      description: summary ?? undefined,
      install: `clawhub:${name}`,
    }));
}

async function rankFamily(
  hub: ClawHub,
  family: string,
  limit: number,
  query?: string,
): Promise<v.InferOutput<typeof matches>["results"]> {
  const params = new URLSearchParams({ family, limit: String(Math.min(limit, CLAWHUB_PAGE)) });
  if (query !== undefined)
    return (await hub.ask("search", `?${params}&q=${encodeURIComponent(query)}`, matches)).results;
  const items: v.InferOutput<typeof item>[] = [];
  const cursors = new Set<string>();
  while (items.length < limit) {
    const { items: more, nextCursor } = await hub.ask("", `?${params}`, page);
    items.push(...more);
    if (!nextCursor || cursors.has(nextCursor)) break;
    cursors.add(nextCursor);
    params.set("cursor", nextCursor);
  }
  return items.map((found, position) => ({ score: -position, package: found }));
}
