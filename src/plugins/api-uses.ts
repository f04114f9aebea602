import { readSource } from "./loader/cache.ts";

export interface ApiUses {
  registrations: string[];
  hooks: string[];
  runtimeMembers: string[];
}

/** What these modules ask of `api`, as far as their text shows. A bundler may have renamed it to `api2`. */
export function findApiUses(files: string[]): ApiUses {
  const sources = files.map(readSource);
  const used = (pattern: RegExp): string[] =>
    [...new Set(sources.flatMap((source) => Array.from(source.matchAll(pattern), ([, name = ""]) => name)))].sort();
  return {
    registrations: used(/\bapi\d*\??\.(register[A-Z]\w*)(?:\?\.)?\(/g),
    hooks: used(/\bapi\d*\??\.on\(\s*["'`](\w+)["'`]/g),
    runtimeMembers: used(/\bapi\d*\??\.runtime\??\.(\w+)/g),
  };
}
