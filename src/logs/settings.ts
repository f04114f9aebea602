import * as v from "valibot";
import { setting } from "../config/setting.ts";
import { attempt } from "../core/values.ts";

/** OpenClaw has more levels than we do. */
const LEVELS = {
  trace: "debug",
  debug: "debug",
  info: "info",
  warn: "warn",
  error: "error",
  fatal: "error",
  silent: "error",
} as const;

export const logLevel = setting(
  "logging.level",
  v.pipe(
    v.optional(v.picklist(Object.keys(LEVELS) as (keyof typeof LEVELS)[]), "info"),
    v.transform((name) => LEVELS[name]),
  ),
);

/** OpenClaw's two styles for people are one here. */
export const logStyle = setting(
  "logging.consoleStyle",
  v.optional(v.picklist(["pretty", "compact", "json"]), "pretty"),
);

/** As OpenClaw writes them: `/pattern/flags`, or a bare pattern that ignores case. */
function regExpOf(written: string): RegExp | undefined {
  const [, source = written, flags = "i"] = /^\/(.+)\/([dgimsuv]*)$/s.exec(written) ?? [];
  return attempt(() => new RegExp(source, `${flags.replace("g", "")}g`));
}

const pattern = v.pipe(v.string(), v.transform(regExpOf), v.custom<RegExp>(Boolean, "must be a regular expression"));

export const redactPatterns = setting("logging.redactPatterns", v.optional(v.array(pattern), []));
