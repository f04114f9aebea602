import { detailsOf } from "../core/errors.ts";
import type { Undo } from "../core/scope.ts";
import type { Host } from "./host.ts";

const INTERVAL_MS = 10 * 60_000;

export function addHousekeeping(host: Host): void {
  const { cluster, scope } = host;
  const chore = (name: "pruneStore" | "pruneMedia") => (): Promise<unknown> =>
    import("../storage/retention.ts")
      .then((retention): Promise<unknown> => retention[name](host))
      .catch((error: unknown) => scope.log.error(`Housekeeping failed: ${detailsOf(error)}`));
  let undos: Undo[] = [];
  scope.add("service", {
    id: "housekeeping",
    start() {
      // The store is everybody's, but each gateway has a media folder of its own.
      const timer = setInterval(chore("pruneMedia"), INTERVAL_MS).unref();
      undos = [cluster.every("housekeeping", INTERVAL_MS, chore("pruneStore")), () => clearInterval(timer)];
    },
    stop() {
      for (const undo of undos) undo();
    },
  });
}
