import type { Check } from "./check.ts";
import { checkFiles } from "./files.ts";

/** One row an area. This list is loaded only when the doctor runs. */
export const CHECKS: Check[] = [checkFiles];
