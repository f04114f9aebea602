import type { ConfigChange } from "../config/changes.ts";
import type { Config } from "../config/setting.ts";
import { messageOf, Problem } from "../core/errors.ts";
import { isRecord, valueAt } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import { resolveModel } from "./choose.ts";
import { refOf } from "./model.ts";
import { callHook, ownerOf, type Prompter } from "./provider.ts";

/** Stands in where nobody can be asked: it takes each question's default, and fails where there is none. */
export function unattended(say: (text: string) => void): Prompter {
  const byDefault = async <T>({ message, initialValue }: { message: string; initialValue?: T }): Promise<T> => {
    if (initialValue !== undefined) return initialValue;
    throw new Problem("BAD_INPUT", `"${message}" needs an answer`, { fix: "Run `pulseclaw onboard` in a terminal." });
  };
  return { note: async (text) => say(text), text: byDefault, confirm: byDefault, select: byDefault };
}

/** Tells a model's provider that a person chose it. The choice stands whatever the plugin does. */
export async function announceSelection(
  host: Host,
  ref: string,
  prompter = unattended(host.scope.log.info),
): Promise<void> {
  const owner = ownerOf(host, ref.split("/")[0] ?? "");
  await callHook(owner, "onSelected", ref, prompter).catch((error: unknown) => owner?.scope.warn(messageOf(error)));
}

export function primaryChange(config: Config, ref: string): ConfigChange {
  const path = ["agents", "defaults", "model"];
  return isRecord(valueAt(config, path))
    ? { path: [...path, "primary"], value: ref }
    : { path, value: { primary: ref } };
}

/** Makes a model the default one, if there is such a model, and answers with its full reference. */
export async function setDefaultModel(host: Host, written: string, prompter?: Prompter): Promise<string> {
  const ref = refOf(await resolveModel(host, written));
  await host.config.edit((config) => [primaryChange(config, ref)]);
  await announceSelection(host, ref, prompter);
  return ref;
}
