import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { sdkPackageDir } from "./sdk-package.ts";
import { nameOf, parseModule, type Statement } from "./syntax.ts";

/** One thing that the SDK offers. Every subpath that passes it on has the same object. */
export interface Declared {
  /** Relative to the folder of declarations, which is laid out as `src` is. */
  file: string;
  isType: boolean;
  /** The text of its comment. */
  about: string;
}

export type Exports = Map<string, Declared>;

/** The exports of each subpath, values and types, read from the declarations that ship. */
export async function readSdkIndex(): Promise<Map<string, Exports>> {
  const root = path.join(await sdkPackageDir(), "types");
  const modules = new Map<string, Exports>();

  function exportsOf(file: string): Exports {
    const known = modules.get(file);
    if (known) return known;
    const exports: Exports = new Map();
    modules.set(file, exports);
    const { body } = parseModule(file, readFileSync(path.join(root, file), "utf8"));
    const from = (specifier: string): Exports =>
      exportsOf(path.posix.join(path.posix.dirname(file), specifier.replace(/\.([cm]?)js$/, ".d.$1ts")));

    const lookUp = (name: string): Declared | undefined => {
      for (const statement of body) {
        if (statement.type !== "ImportDeclaration") continue;
        const found = statement.specifiers.find(({ local }) => local.name === name);
        if (found?.type === "ImportSpecifier") return from(statement.source.value).get(nameOf(found.imported));
      }
      return body.flatMap((statement) => declaredBy(statement, file)).find(([each]) => each === name)?.[1];
    };

    for (const statement of body) {
      if (statement.type === "ExportAllDeclaration") {
        const passed = [...from(statement.source.value)].filter(
          ([, { isType }]) => isType || statement.exportKind !== "type",
        );
        for (const [name, declared] of passed) if (!exports.has(name)) exports.set(name, declared);
      }
      if (statement.type !== "ExportNamedDeclaration") continue;
      for (const [name, declared] of declaredBy(statement, file)) {
        // Of overloads the first has the comment, and a name that is both a type and a value counts as a value.
        if (exports.get(name)?.isType !== false) exports.set(name, declared);
      }
      for (const specifier of statement.specifiers) {
        if (specifier.type !== "ExportSpecifier") continue;
        const { name } = specifier.local;
        const declared = statement.source ? from(statement.source.value).get(name) : lookUp(name);
        if (declared) exports.set(nameOf(specifier.exported), declared);
      }
    }
    return exports;
  }

  const names = readdirSync(path.join(root, "sdk/subpaths")).map((file) => file.replace(/\.d\.ts$/, ""));
  return new Map(names.sort().map((name) => [name, exportsOf(`sdk/subpaths/${name}.d.ts`)]));
}

function declaredBy(statement: Statement, file: string): [name: string, Declared][] {
  const node = statement.type === "ExportNamedDeclaration" ? statement.declaration : statement;
  if (!node) return [];
  const ids =
    node.type === "VariableDeclaration" ? node.declarations.map(({ id }) => id) : "id" in node ? [node.id] : [];
  const isType = node.type === "TSInterfaceDeclaration" || node.type === "TSTypeAliasDeclaration";
  const comment = statement.leadingComments?.at(-1)?.value ?? "";
  const about =
    comment
      .replaceAll(/^[ \t]*\*/gm, "")
      .split(/\s@\w/)[0]
      ?.replaceAll(/\s+/g, " ")
      .trim() ?? "";
  return ids.flatMap((id) => (id?.type === "Identifier" ? [[id.name, { file, isType, about }]] : []));
}
