import type { Paths } from "../config/paths.ts";
import { memoize } from "../core/values.ts";

/** Default exports that a test has imported itself, by entry file. The host with these paths takes them as they are. */
export const givenEntriesOf = memoize((_paths: Paths) => new Map<string, unknown>());
