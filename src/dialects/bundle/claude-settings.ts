import * as v from "valibot";
import { positiveInteger } from "../../config/setting.ts";
import { type Fields, isRecord, valueAt } from "../../core/values.ts";
import { thinkingDefault } from "../../models/settings.ts";

const count = v.pipe(v.number(), v.integer(), v.minValue(0));

/** For each key of `settings.json` that a bundle may set: the setting that it becomes, and how its value is read. */
const COUNTERPARTS = new Map<string, [setting: string, schema: v.GenericSchema]>([
  ["defaultThinkingLevel", ["agents.defaults.thinkingDefault", thinkingDefault.schema]],
  ["compaction.enabled", ["agents.defaults.compaction.enabled", v.boolean()]],
  ["compaction.reserveTokens", ["agents.defaults.compaction.reserveTokens", positiveInteger]],
  ["compaction.keepRecentTokens", ["agents.defaults.compaction.keepRecentTokens", positiveInteger]],
  [
    "retry.maxRetries",
    [
      "models.retry.attempts",
      v.pipe(
        count,
        v.transform((retries) => retries + 1),
      ),
    ],
  ],
  [
    "retry.enabled",
    [
      "models.retry.attempts",
      v.pipe(
        v.boolean(),
        v.transform((isOn) => (isOn ? undefined : 1)),
      ),
    ],
  ],
  ["retry.baseDelayMs", ["models.retry.minDelayMs", positiveInteger]],
  ["retry.maxDelayMs", ["models.retry.maxDelayMs", positiveInteger]],
]);

/** Thinking is never shown in a chat, so hiding it needs no setting. */
const isAlreadySo = (key: string, value: unknown): boolean =>
  key === "$schema" || (key === "hideThinkingBlock" && value === true);

/** What Claude's `settings.json` comes to, in the shape of the config. `skip` is told of each key that is left out. */
export function defaultsFrom(settings: Fields, skip: (why: string) => void): Fields {
  const written = Object.entries(settings).flatMap(([key, value]): [string, unknown][] =>
    ["compaction", "retry"].includes(key) && isRecord(value)
      ? Object.entries(value).map(([inner, field]) => [`${key}.${inner}`, field])
      : [[key, value]],
  );
  for (const [key] of written.filter(([key, value]) => !COUNTERPARTS.has(key) && !isAlreadySo(key, value))) {
    skip(
      `"${key}" is not applied, because ${/^shell/.test(key) ? "a bundle may not change the shell" : "a bundle cannot set it here"}`,
    );
  }

  const defaults: Fields = {};
  for (const [key, [setting, schema]] of COUNTERPARTS) {
    const value = valueAt(Object.fromEntries(written), [key]);
    if (value === undefined) continue;
    const { success, output } = v.safeParse(schema, value);
    if (!success) skip(`"${key}" is not applied, because its value is not valid`);
    else if (output !== undefined) place(defaults, setting.split("."), output);
  }
  return defaults;
}

function place(fields: Fields, [key = "", ...deeper]: string[], value: unknown): void {
  fields[key] = deeper.length === 0 ? value : (fields[key] ?? {});
  if (deeper.length > 0) place(fields[key] as Fields, deeper, value);
}
