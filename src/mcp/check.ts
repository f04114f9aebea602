import { findProgram, statOf } from "../core/files.ts";
import type { ServerSpec } from "./settings.ts";

/** Why a server cannot start, as far as that shows without starting it. It reads after the server's name. */
export function findObstacle({ command, url, env, cwd }: ServerSpec): string | undefined {
  if (Boolean(command) === Boolean(url)) return 'needs either a "command" or a "url".';
  if (url) return /^https?:$/.test(URL.parse(url)?.protocol ?? "") ? undefined : 'needs an http or https "url".';
  if (cwd && !statOf(cwd)?.isDirectory()) return `cannot start in ${cwd}, which is not a folder.`;
  if (command && findProgram(command, env.PATH, cwd)) return undefined;
  return `cannot start, because the program "${command}" was not found. Install it, or put it on the gateway's PATH.`;
}

/** A server as it is set up, with what stands in its way. It has no spec if it cannot even be tried. */
export interface DeclaredServer {
  name: string;
  spec?: ServerSpec;
  fault?: string;
}

export function declareServer(name: string, spec: ServerSpec): DeclaredServer {
  const obstacle = spec.enabled ? findObstacle(spec) : undefined;
  return { name, spec, fault: obstacle && `The MCP server "${name}" ${obstacle}` };
}
