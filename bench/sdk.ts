import { execFileSync } from "node:child_process";
import path from "node:path";
import { percentile, report } from "./measure.ts";

const RUNS = 9;
const IMPORTS = [
  ["plugin-entry", "definePluginEntry"],
  ["core", "defineChannelPluginEntry"],
  ["index", "emptyPluginConfigSchema"],
  ["webhook-ingress", "readJsonWebhookBodyOrReject"],
  ["channel-config-schema", "DmPolicySchema"],
];

/** What it costs a fresh process, with nothing of the host loaded, to take one export from a subpath. */
function importMs(subpath: string, name: string): number {
  const file = path.resolve(import.meta.dirname, `../dist/sdk/${subpath}.cjs`);
  const script = `const start = performance.now(); require(${JSON.stringify(file)}).${name}; performance.now() - start`;
  return Number(execFileSync(process.execPath, ["--print", script], { encoding: "utf8" }));
}

export default async function (): Promise<void> {
  for (const [subpath, name] of IMPORTS as [string, string][]) {
    const times = Array.from({ length: RUNS }, () => importMs(subpath, name));
    report(`${name} from ${subpath}`, percentile(times, 0.5), "ms");
  }
}
