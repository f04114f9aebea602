import type { Asker } from "../host/plugin-calls.ts";
import { fileChangesOf, type Hold } from "../workspace/changes.ts";
import { withoutSecrets } from "./output.ts";

export async function redact({ host }: Asker, output: unknown): Promise<unknown> {
  return withoutSecrets(host.log, output);
}

export function holdFiles({ host, scope }: Asker, isHeld: Hold, work: () => Promise<unknown>): Promise<unknown> {
  return fileChangesOf(host).holding(isHeld, () => scope.run(work));
}
