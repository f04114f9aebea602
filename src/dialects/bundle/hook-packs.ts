import path from "node:path";
import { readText } from "../../config/document.ts";
import { messageOf } from "../../core/errors.ts";
import { statOf } from "../../core/files.ts";
import { listOf, valueAt } from "../../core/values.ts";
import type { Loader } from "../../plugins/loader/loader.ts";
import { parseMarkdown, textField } from "../../skills/front-matter.ts";
import { hostMetadata, unmetRequirements } from "../../skills/requirements.ts";
import type { PluginLink } from "../link.ts";
import { addCustomHook } from "../openclaw/hooks.ts";

const HANDLER_FILES = ["handler.ts", "handler.js", "handler.mjs", "index.ts", "index.js"];

/** Hook packs are the only code of a bundle that runs in the gateway, so the user must switch them on. */
export async function addHookPacks(link: PluginLink, loader: Loader): Promise<void> {
  const { rootDir, bundle } = link.plugin;
  if (valueAt(link.config(), ["hooks", "internal", "enabled"]) !== true) {
    return link.warn("Its hook packs do not run until hooks.internal.enabled is true.");
  }
  for (const dir of bundle?.hookDirs ?? []) {
    await addHook(link, loader, dir).catch((error: unknown) => {
      link.warn(`The hook pack ${path.relative(rootDir, dir)} does not run: ${messageOf(error)}`);
    });
  }
}

async function addHook(link: PluginLink, loader: Loader, dir: string): Promise<void> {
  const { fields } = await parseMarkdown(readText(path.join(dir, "HOOK.md")) ?? "");
  const metadata = hostMetadata(fields);
  const name = textField(metadata.hookKey) ?? textField(fields.name) ?? path.basename(dir);
  const own = (...keys: string[]): unknown => valueAt(link.config(), ["hooks", "internal", "entries", name, ...keys]);
  if (own("enabled") === false) return;

  const variable = (key: string): string | undefined => process.env[key] || textField(own("env", key));
  const unmet = unmetRequirements(metadata, { config: link.config(), variable });
  if (unmet.length > 0) throw new Error(`it needs ${unmet.join(" and ")}.`);
  const events = listOf(metadata.events).map(String);
  if (events.length === 0) throw new Error("its HOOK.md lists nothing under metadata.openclaw.events.");
  const file = HANDLER_FILES.map((handler) => path.join(dir, handler)).find(statOf);
  if (!file) throw new Error("it has no handler.ts.");

  const exportName = textField(metadata.export) ?? "default";
  const handler = (await loader.import(file))[exportName];
  if (typeof handler !== "function") throw new Error(`the ${exportName} export of ${file} is not a function.`);
  addCustomHook(link, events, handler);
}
