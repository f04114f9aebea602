import { detailsOf } from "../core/errors.ts";
import { deleteExpiredRecords } from "../store/records.ts";
import type { Host } from "./host.ts";

const INTERVAL_MS = 10 * 60_000;

export function addHousekeeping({ db, scope }: Host): void {
  let timer: NodeJS.Timeout | undefined;
  const tidy = (): Promise<void> =>
    deleteExpiredRecords(db).catch((error: unknown) => scope.log.error(`Housekeeping failed: ${detailsOf(error)}`));
  scope.add("service", {
    id: "housekeeping",
    start() {
      timer = setInterval(tidy, INTERVAL_MS).unref();
    },
    stop: () => clearInterval(timer),
  });
}
