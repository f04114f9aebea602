import { Problem } from "../core/errors.ts";
import { type Fields, isRecord } from "../core/values.ts";
import { givenEntriesOf } from "./given-entries.ts";
import type { PluginLink } from "./link.ts";
import { supplyNewerBuiltIns } from "./newer-node.ts";
import { createApi } from "./openclaw/api.ts";
import type { OpenClawPluginApi } from "./openclaw/api-types.ts";
import { loaderOf } from "./plugin-loader.ts";

type Register = (api: OpenClawPluginApi) => unknown;

/** Imports a plugin's entry files and lets each register what it offers, in whichever dialect it speaks. */
export async function activate(link: PluginLink): Promise<void> {
  const { entryFiles, setupEntryFile } = link.plugin;
  supplyNewerBuiltIns();
  const loader = loaderOf(link);
  const importEntry = async (file: string): Promise<unknown> =>
    givenEntriesOf(link.paths).get(file) ?? defaultExportOf(await loader.import(file));
  if (link.plugin.bundle) return (await import("./bundle/activate.ts")).activateBundle(link, loader);
  try {
    if (setupEntryFile) {
      const { loadsSetupOnly } = await import("./openclaw/channels/setup-entry.ts");
      if (await loadsSetupOnly(link, setupEntryFile, importEntry)) return;
    }
    for (const file of entryFiles) await activateExport(link, await importEntry(file), file);
  } catch (error) {
    throw loader.explain(error);
  }
}

/** An ES module that was compiled to CommonJS has its default export one level down. One without any is the plugin itself. */
function defaultExportOf(module: Fields): unknown {
  const { default: exported = module } = module;
  return isRecord(exported) && exported.default !== undefined ? exported.default : exported;
}

async function activateExport(link: PluginLink, exported: unknown, file: string): Promise<void> {
  const entry: Fields = isRecord(exported) ? exported : { register: exported };
  const registerFull = link.plugin.setupOnly ? undefined : entry.registerFull;
  const steps = [entry.register ?? entry.activate, registerFull].filter((step) => typeof step === "function");
  if (steps.length > 0) {
    const api = createApi(link, file);
    if (link.plugin.setupOnly) api.registrationMode = "setup-only";
    for (const step of steps) await (step as Register).call(entry, api);
  } else if (typeof entry.type === "string") {
    (await import("./object/plugin.ts")).activateObject(link, entry);
  } else {
    throw new Problem("PLUGIN_INVALID", `${file} does not export a plugin`, {
      fix: "End it with `export default` and a function, an object with register(api), or an object with a type.",
    });
  }
}
