import { type Fields, Problem, runProgram, valueAt } from "openclaw/plugin-sdk/plugin-kit";
import { SETTINGS_PATH, type Settings } from "../settings.ts";

async function tailscale(...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await runProgram("tailscale", args, { timeoutMs: 30_000 });
  if (code === 0) return stdout;
  throw new Problem("UPSTREAM_FAILED", `"tailscale ${args.join(" ")}" failed: ${(stderr || stdout).trim()}`);
}

/** The listener's address as this machine reaches it. */
function localOrigin({ serve: { bind, port } }: Settings): string {
  const host = bind === "0.0.0.0" || bind === "::" ? "127.0.0.1" : bind;
  return `http://${host.includes(":") ? `[${host}]` : host}:${port}`;
}

/** Has Tailscale forward the plugin's paths, and no others, to the listener. */
export async function expose(settings: Settings, mode: string): Promise<Fields> {
  if (!["funnel", "serve", "off"].includes(mode)) {
    throw new Problem("BAD_INPUT", `--mode must be funnel, serve or off, not "${mode}".`);
  }
  const { serve, streaming } = settings;
  for (const path of [serve.path, ...(streaming.enabled ? [streaming.streamPath] : [])]) {
    if (mode === "off") await tailscale("serve", "--yes", "--set-path", path, "off");
    else await tailscale(mode, "--bg", "--yes", "--set-path", path, localOrigin(settings) + path);
  }
  if (mode === "off") return { mode };
  const name = String(valueAt(JSON.parse(await tailscale("status", "--json")), ["Self", "DNSName"]));
  const publicUrl = `https://${name.replace(/\.$/, "")}${serve.path}`;
  const next = `pulseclaw config set ${SETTINGS_PATH}.publicUrl ${publicUrl}`;
  return { mode, publicUrl, next: publicUrl === settings.publicUrl ? undefined : next };
}
