import type { Asker } from "../host/plugin-calls.ts";
import { withoutSecrets } from "./output.ts";

export async function redact({ host }: Asker, output: unknown): Promise<unknown> {
  return withoutSecrets(host.log, output);
}
