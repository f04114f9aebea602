import { marketplaceSource } from "../marketplace/source.ts";
import type { Source } from "./request.ts";
import { gitSource } from "./sources/git.ts";
import { localSource } from "./sources/local.ts";
import { registrySource } from "./sources/registry.ts";

/** The first that accepts a spec fetches it. What none accepts is taken for a package name. */
const SOURCES: Source[] = [marketplaceSource, gitSource, localSource];

export const sourceFor = (spec: string): Source => SOURCES.find((source) => source.accepts(spec)) ?? registrySource;
