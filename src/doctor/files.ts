import { statSync } from "node:fs";
import { chmod } from "node:fs/promises";
import type { Check } from "./check.ts";

const OPEN_TO_OTHERS = 0o077;

/** The config and `.env` hold keys. */
export const checkFiles: Check = ({ config, paths }) => {
  const isOpen = (file: string): boolean =>
    ((statSync(file, { throwIfNoEntry: false })?.mode ?? 0) & OPEN_TO_OTHERS) !== 0;
  const isShielded = (file: string): boolean => file.startsWith(paths.stateDir) && !isOpen(paths.stateDir);
  return config.files
    .filter((file) => isOpen(file) && !isShielded(file))
    .map((file) => ({
      level: "warning",
      problem: `Other users of this machine can read ${file}, where secrets are kept.`,
      fix: `Run: chmod 600 ${file}`,
      repair: () => chmod(file, 0o600),
    }));
};
