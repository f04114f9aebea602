import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import type { Plugin } from "rolldown";

const SUBPATHS = path.resolve("src/sdk/subpaths");
const SECOND_USER = "second-user";
/** The second user has copies of the subpaths. A subpath that it shared would bring all its imports to the shared chunk. */
const COPY = `?${SECOND_USER}`;

const REQUIRE = /^const ([\w$]+) = (require\(".+"\));$/gm;
const EXPORT = /^exports\.([\w$]+) = ([\w$]+)\.([\w$]+);$/gm;

/** The subpaths that gather their exports from several files. */
const broadSubpaths = (): string[] =>
  readdirSync(SUBPATHS)
    .map((name) => path.join(SUBPATHS, name))
    .filter((file) => readFileSync(file, "utf8").split(' from "').length > 3);

/**
 * Rewrites each SDK entry that only passes exports on, so that it loads a chunk when one of that chunk's exports is
 * first read. A plugin that takes one function from `core`, or from the old root, then pays for that function alone.
 */
export const lazyExports: Plugin = {
  name: "lazy-exports",
  // Code that only one subpath uses would be put in its file, which then could not be rewritten. A second user prevents that.
  buildStart() {
    this.emitFile({ type: "chunk", id: SECOND_USER, name: SECOND_USER });
  },
  resolveId(source, importer) {
    if (source === SECOND_USER || source.endsWith(COPY)) return source;
    if (!importer?.endsWith(COPY) || !source.startsWith("./")) return null;
    return path.join(SUBPATHS, source + COPY);
  },
  load: {
    filter: { id: new RegExp(`${SECOND_USER}$`) },
    handler(id) {
      if (id.endsWith(COPY)) return { code: readFileSync(id.slice(0, -COPY.length), "utf8"), moduleType: "ts" };
      return broadSubpaths()
        .map((file, at) => `export * as part${at} from ${JSON.stringify(file + COPY)};`)
        .join("\n");
    },
  },
  generateBundle(_options, bundle) {
    for (const [file, { name }] of Object.entries(bundle)) if (name === SECOND_USER) delete bundle[file];
  },
  renderChunk(code, { name, isEntry, exports, modules }) {
    const hasCodeOfItsOwn = Object.values(modules).some(({ renderedLength }) => renderedLength > 0);
    if (!isEntry || !name.startsWith("sdk/") || hasCodeOfItsOwn) return null;
    const chunks = new Map(Array.from(code.matchAll(REQUIRE), ([, variable, load]) => [variable, load]));
    const getters = Array.from(code.matchAll(EXPORT)).flatMap(([, exported, variable, key]) =>
      chunks.has(variable) ? `  ${exported}: () => ${chunks.get(variable)}.${key},` : [],
    );
    if (getters.length === 0 || getters.length !== exports.length) return null;
    return [
      '"use strict";',
      "const loaders = {",
      ...getters,
      "};",
      "for (const [name, load] of Object.entries(loaders)) {",
      "  let value;",
      "  Object.defineProperty(exports, name, { enumerable: true, get: () => (value ??= load()) });",
      "}",
      // Node reads the names of a CommonJS module's exports from its text.
      `0 && (module.exports = { ${exports.join(", ")} });`,
    ].join("\n");
  },
};
