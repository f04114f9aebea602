import { listAgents, workspaceDirOf } from "../../../agent/agents.ts";
import type { Config } from "../../../config/setting.ts";
import { realPathOf } from "../../../core/files.ts";
import { entriesOf } from "../../../core/registry.ts";
import { type Fields, valueAt } from "../../../core/values.ts";
import { isOthersChannel, isOthersProvider } from "./claims.ts";
import type { Petitioner } from "./petitioner.ts";

/** Settings that the SDK reads on a plugin's behalf, and that hold no secrets. */
const PUBLIC_SETTINGS = [
  "agents.defaults.model",
  "bindings",
  "channels.defaults",
  "commands",
  "gateway.port",
  "hooks.internal.enabled",
  "messages.groupChat",
  "messages.tts.provider",
  "session",
  "tts.provider",
].map((dotted) => dotted.split("."));

/** The config as a restricted plugin sees it. It is built up from what is known to be safe, never cut down. */
export function configSeenBy({ host, plan, scope }: Petitioner, ownConfig: Fields): Config {
  const { plugin } = plan;
  const config = host.config.current;
  const entry = ["plugins", "entries", plugin.id];
  const channels = [...plugin.channels, ...entriesOf(scope, "channel").map(({ item }) => item.id)]
    .filter((id) => !isOthersChannel(host, plugin, id))
    .map((id) => ["channels", id]);
  const providers = plugin.providers
    .filter((id) => !isOthersProvider(host, plan, id))
    .flatMap((id) => [
      ["models", "providers", id],
      ["tts", "providers", id],
      ["messages", "tts", "providers", id],
    ]);
  const seen: Fields = {};
  for (const path of [...PUBLIC_SETTINGS, ...channels, ...providers, [...entry, "hooks"]])
    place(seen, path, valueAt(config, path));
  place(seen, entry.concat("config"), ownConfig);
  const agents = listAgents(config).map(({ id, name }) => ({
    id,
    name,
    workspace: realPathOf(workspaceDirOf(host.paths, config, id)),
  }));
  place(seen, ["agents", "list"], agents);
  return seen;
}

function place(into: Fields, [key = "", ...rest]: string[], value: unknown): void {
  if (value === undefined) return;
  if (!Object.hasOwn(into, key)) Object.defineProperty(into, key, { value: {}, enumerable: true, writable: true });
  if (rest.length > 0) place(into[key] as Fields, rest, value);
  else into[key] = value;
}
