import { isDeepStrictEqual } from "node:util";
import { changesBetween } from "../config/changes.ts";
import { editConfig } from "../config/edit.ts";
import { formatPath } from "../config/key-path.ts";
import { inspectConfig } from "../config/read.ts";
import type { Config } from "../config/setting.ts";
import { Problem } from "../core/errors.ts";
import { describeViolation, findViolation, withDefaults } from "../core/json-schema.ts";
import { type Fields, valueAt } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import { SETTINGS } from "../host/settings.ts";
import { fieldsOr, type Section, sectionsOf } from "../plugins/config-sections.ts";
import { pluginsOf } from "../plugins/manager.ts";
import { seal } from "./sign-in.ts";
import { withhold } from "./withhold.ts";

export interface ConfigForm extends Pick<Section, "title" | "schema" | "hints"> {
  /** Its dotted path in the file. */
  key: string;
  /** As it is written, with its references, and with a stand-in for each secret. */
  value: unknown;
  /** Changes when this part of the file does. */
  revision: string;
}

function open(host: Host, section: Section, file: Fields) {
  const { title, path, schema, hints } = section;
  const written = valueAt(file, path) ?? {};
  const { shown, restore } = withhold(host.log, written, section);
  const revision = seal(host, "revision", JSON.stringify(written));
  const form: ConfigForm = { title, key: formatPath(path), schema, hints, value: shown, revision };
  return { form, written, restore };
}

const readFile = ({ paths }: Host): Fields => inspectConfig(paths, SETTINGS).written;

export function configForms(host: Host, id: string): ConfigForm[] {
  const file = readFile(host);
  return sectionsOf(pluginsOf(host).find(id).plan).map((section) => open(host, section, file).form);
}

function faultIn({ schema, path, basePath, isPartial }: Section, config: Config): string | undefined {
  const value = { ...fieldsOr(basePath && valueAt(config, basePath)), ...fieldsOr(valueAt(config, path)) };
  const checked = isPartial ? { ...schema, required: [] } : schema;
  const violation = checked && findViolation(checked, withDefaults(schema, value));
  return violation && describeViolation(violation, "The config");
}

export interface ConfigSave {
  id: string;
  key: string;
  revision: string;
  value: Fields;
}

/** Writes what differs from the file, and has the gateway take it. It says whether anything did differ. */
export async function saveConfig(host: Host, { id, key, revision, value }: ConfigSave): Promise<boolean> {
  const section = sectionsOf(pluginsOf(host).find(id).plan).find(({ path }) => formatPath(path) === key);
  if (!section) throw new Problem("NOT_FOUND", `Plugin "${id}" has no settings at ${key}.`);
  let isChanged = false;
  let oldFault: string | undefined;
  await editConfig(
    host.paths,
    SETTINGS,
    (current) => {
      const { form, written, restore } = open(host, section, readFile(host));
      if (form.revision !== revision) {
        throw new Problem("CONFLICT", `${key} was changed elsewhere since this form was read`, {
          fix: "Nothing was saved.",
        });
      }
      const wanted = restore(value);
      isChanged = !isDeepStrictEqual(written, wanted);
      oldFault = faultIn(section, current);
      return changesBetween(written, wanted, section.path);
    },
    (next) => {
      const fault = faultIn(section, next);
      // As with any edit of the config, one may leave a fault but not add one.
      if (fault && fault !== oldFault) throw new Problem("CONFIG_INVALID", fault, { fix: "Nothing was saved." });
    },
  );
  host.config.refresh();
  await pluginsOf(host).sync();
  return isChanged;
}
