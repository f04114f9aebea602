import { isProblem, messageOf, Problem } from "../../core/errors.ts";
import { installPlugin, updatePlugin } from "../../plugins/install/install.ts";
import { linkPlugin, switchPlugin } from "../../plugins/install/manage.ts";
import type { Applied, InstallOptions } from "../../plugins/install/request.ts";
import type { InstallResult } from "../../plugins/install/result.ts";
import { Shelf } from "../../plugins/install/shelf.ts";
import { formatPackageName, parsePackageName } from "../../plugins/install/sources/package-name.ts";
import { type UninstallOptions, uninstallPlugin } from "../../plugins/install/uninstall.ts";
import { agrees } from "../agree.ts";
import { findGateway, installHost, paths } from "../context.ts";
import { show } from "../output.ts";
import { Progress } from "../progress.ts";
import { describeInstall, describeStanding } from "./plugins-report.ts";

interface Flags extends InstallOptions {
  json?: boolean;
  yes?: boolean;
}

/** The change is already on disk, so a gateway that does not answer is no reason to fail. */
async function apply(id: string): Promise<Applied | undefined> {
  try {
    return await (await findGateway())?.call<Applied>("plugins.sync", { id });
  } catch (error) {
    process.stderr.write(`The running gateway did not confirm the change: ${messageOf(error)}\n`);
    return undefined;
  }
}

async function interactively(
  flags: Flags,
  work: (options: InstallOptions) => Promise<InstallResult>,
): Promise<InstallResult> {
  const progress = new Progress();
  // npm runs in a process group of its own, so Ctrl-C must be passed on. A second one ends the command at once.
  const interruption = new AbortController();
  const interrupt = (): void => interruption.abort(new Problem("CANCELLED", "Cancelled. Nothing was changed."));
  process.once("SIGINT", interrupt).once("SIGTERM", interrupt);
  async function confirm(message: string): Promise<boolean> {
    if (flags.yes || flags.json) return flags.yes === true;
    progress.end();
    return agrees(message);
  }
  try {
    const result = await work({
      ...flags,
      apply,
      confirm,
      signal: interruption.signal,
      onProgress: (step) => progress.begin(step),
    });
    // One that only waits for its settings was installed well.
    if (result.isLive && result.plugin.error && !result.needs.some(({ isRequired }) => isRequired))
      process.exitCode = 1;
    return result;
  } finally {
    process.off("SIGINT", interrupt).off("SIGTERM", interrupt);
    progress.end();
  }
}

export async function install(name: string, flags: Flags & { link?: boolean; marketplace?: string }): Promise<void> {
  const spec = flags.marketplace ? `marketplace:${name}@${flags.marketplace}` : name;
  const result = await interactively(flags, (options) =>
    (flags.link ? linkPlugin : installPlugin)(installHost(), spec, options),
  );
  show(result, flags, () => describeInstall(result, flags.dryRun));
}

export const link = (folder: string, flags: Flags): Promise<void> => install(folder, { ...flags, link: true });

export async function update(target: string | undefined, flags: Flags & { all?: boolean }): Promise<void> {
  if (Boolean(target) === Boolean(flags.all)) throw new Problem("BAD_INPUT", "Name one plugin, or give --all.");
  const shelf = new Shelf(paths);
  const [results, failures]: [InstallResult[], { id: string; error: string }[]] = [[], []];
  for (const { id, spec } of target
    ? [installedAs(shelf, target)]
    : shelf.ids().map((id) => ({ id, spec: undefined }))) {
    try {
      results.push(await interactively(flags, (options) => updatePlugin(installHost(), id, { ...options, spec })));
    } catch (error) {
      if (target || isProblem(error, "CANCELLED")) throw error;
      failures.push({ id, error: messageOf(error) });
      process.exitCode = 1;
    }
  }
  show({ results, failures }, flags, () => [
    ...results.flatMap((result) => describeInstall(result, flags.dryRun)),
    ...failures.map(({ id, error }) => `"${id}" was not updated. ${error}`),
    ...(results.length + failures.length === 0 ? ["No plugin is installed."] : []),
  ]);
}

/** An id, or an id or package name with the version to move to. */
function installedAs(shelf: Shelf, target: string): { id: string; spec?: string } {
  if (shelf.ids().includes(target)) return { id: target };
  const { name, wanted } = parsePackageName(target);
  for (const id of shelf.ids()) {
    const { source, spec = "" } = shelf.recordOf(id) ?? {};
    const published = (source === "npm" || source === "clawhub") && parsePackageName(spec).name;
    if (published && [id, published].includes(name))
      return { id, spec: wanted && `${source}:${formatPackageName({ name: published, wanted })}` };
  }
  return { id: target };
}

export async function uninstall(id: string, flags: Flags & UninstallOptions): Promise<void> {
  const result = await uninstallPlugin(installHost(), id, flags);
  if (!flags.dryRun) await apply(id);
  show(result, flags, ({ removed, notes }) => [
    `${flags.dryRun ? "Would uninstall" : "Uninstalled"} "${id}"${removed.length > 0 ? ", removing it from:" : "."}`,
    ...[...removed, ...notes].map((line) => `  ${line}`),
  ]);
}

async function switchTo(isOn: boolean, id: string, flags: Flags): Promise<void> {
  const planned = await switchPlugin(installHost(), id, isOn);
  const live = (await apply(id))?.plugin;
  const plugin = live ?? planned;
  show({ plugin }, flags, () =>
    isOn ? [`Enabled "${id}".`, describeStanding(plugin, live !== undefined)] : [`Disabled "${id}".`],
  );
}

export const enable = (id: string, flags: Flags): Promise<void> => switchTo(true, id, flags);
export const disable = (id: string, flags: Flags): Promise<void> => switchTo(false, id, flags);
