import { requireEntry } from "../../host/dist.ts";
import { readSource } from "../loader/cache.ts";
import { sdkFile, sdkPartOf } from "../loader/host-modules.ts";
import { nameOf, parseModule, walk } from "./syntax.ts";

/** Code inside one of these may run later, or not at all. */
const NOT_SURE_TO_RUN = /Function|Method$|^Class\w*Property$|^(?:If|Try|Switch|For|While|Conditional|Logical)/;

/** The missing exports of the SDK that a module is sure to call or read from as it loads, each as a sentence. */
export function findEarlyNeeds(file: string): string[] {
  const source = readSource(file);
  if (!source.includes("/plugin-sdk")) return [];
  const program = parseModule(file, source);
  const missing = new Map<unknown, string>();
  for (const statement of program.body) {
    if (statement.type !== "ImportDeclaration") continue;
    const part = sdkPartOf(statement.source.value);
    if (!part || !sdkFile(part)) continue;
    for (const specifier of statement.specifiers) {
      const name = specifier.type === "ImportSpecifier" ? nameOf(specifier.imported) : "default";
      if (name === "default" || name in requireEntry<object>(`sdk/${part}`)) continue;
      missing.set(specifier.local.name, `${name} from "${statement.source.value}"`);
    }
  }

  const needs = new Set<string>();
  walk(missing.size > 0 ? program : [], (node, around) => {
    const [what, parent] = [node.type === "Identifier" && missing.get(node.name), around.at(-1)];
    if (!what || !parent || parent.type.startsWith("Optional")) return;
    const isUsed = [parent.callee, parent.object, parent.superClass].includes(node);
    if (isUsed && !around.some(({ type }) => NOT_SURE_TO_RUN.test(type))) needs.add(what);
  });
  return [...needs].map((what) => `${file} needs ${what} as it loads, which Pulseclaw does not have.`);
}
