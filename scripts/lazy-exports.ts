import type { Plugin } from "rolldown";

const REQUIRE = /^const ([\w$]+) = (require\(".+"\));$/gm;
const EXPORT = /^exports\.([\w$]+) = ([\w$]+)\.([\w$]+);$/gm;

/**
 * Rewrites each SDK entry that only passes exports on, so that it loads a chunk when one of that chunk's exports is
 * first read. A plugin that takes one function from `core`, or from the old root, then pays for that function alone.
 */
export const lazyExports: Plugin = {
  name: "lazy-exports",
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
