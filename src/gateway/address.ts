import { rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { readText } from "../config/document.ts";
import type { Paths } from "../config/paths.ts";
import type { Undo } from "../core/scope.ts";

/** Where the gateway of a state folder listens. A killed gateway leaves its note behind, so this is no proof of life. */
export interface GatewayAddress {
  url: string;
  pid: number;
}

const fileOf = ({ stateDir }: Paths): string => path.join(stateDir, "gateway.json");

export function publishAddress(paths: Paths, url: string): Undo {
  writeFileSync(fileOf(paths), JSON.stringify({ url, pid: process.pid }));
  return () => rmSync(fileOf(paths), { force: true });
}

export function readAddress(paths: Paths): GatewayAddress | undefined {
  const text = readText(fileOf(paths));
  return text ? JSON.parse(text) : undefined;
}
