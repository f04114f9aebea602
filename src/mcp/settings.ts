import * as v from "valibot";
import { flag, optionalText, positiveInteger, section, setting, textList } from "../config/setting.ts";
import { timerDelay } from "../core/deadline.ts";

const timeout = v.pipe(positiveInteger, v.transform(timerDelay));

const scalar = v.pipe(v.union([v.string(), v.number(), v.boolean()]), v.transform(String));
const scalars = v.optional(v.record(v.string(), scalar), {});
const trimmed = v.optional(v.pipe(v.string(), v.trim()));
const transport = v.optional(v.picklist(["stdio", "http", "streamable-http", "streamableHttp", "sse"]));

export const serverSchema = v.object({
  enabled: flag(true),
  command: trimmed,
  args: v.optional(v.array(scalar), []),
  env: scalars,
  cwd: optionalText,
  url: trimmed,
  headers: scalars,
  transport,
  type: transport,
  connectionTimeoutMs: v.optional(timeout, 30_000),
  requestTimeoutMs: v.optional(timeout, 60_000),
  toolFilter: section({ include: v.optional(v.array(v.string())), exclude: textList }),
});

/** How to reach one MCP server: by `command` or by `url`. */
export type ServerSpec = v.InferOutput<typeof serverSchema>;

export const mcpServers = setting("mcp.servers", v.optional(v.record(v.string(), serverSchema), {}));
