import { spawnSync } from "node:child_process";
import { toolSource } from "../support/home.ts";

export const hasSandbox = spawnSync("bwrap", ["--unshare-all", "--ro-bind", "/", "/", "true"]).status === 0;

/** What a running gateway says of one plugin. */
export async function recordOf(home, id) {
  const client = await home.connect();
  const { plugins } = await client.call("plugins.list");
  client.close();
  return plugins.find((plugin) => plugin.id === id);
}

/** What a tool answers, or else why it failed. */
export const outcomeOf = (home, tool, args) => home.toolText(tool, args).catch((error) => `${error.message}`);

/** An orphan stays a zombie where nothing reaps it, as in many containers. */
export function isRunning(pid) {
  return /^[^Z]/.test(spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).stdout.trim());
}

/** A tool that runs the code it is given, as the plugin. */
export const probe = (id) => `const AsyncFunction = (async () => {}).constructor;
  ${toolSource(id, 'return String(await new AsyncFunction("api", "require", params.code)(api, require));')}
  api.registerHttpRoute({ path: "/${id}", handler: (request, response) => void response.end(JSON.stringify(request.rawHeaders)) });`;
