import type { Plugin } from "rolldown";
import { parseSync, Visitor } from "rolldown/utils";

/** Chunks run from V8's code cache, and cached code loses its way to Node's `import()`. So none may be left in one. */
export const cacheableChunks: Plugin = {
  name: "cacheable-chunks",
  renderChunk(code, { name }) {
    if (!code.includes("import(")) return null;
    const refuse = (): never => this.error(`The chunk "${name}" imports a computed name. Use importNatively for that.`);
    new Visitor({ ImportExpression: refuse }).visit(parseSync(`${name}.cjs`, code).program);
    return null;
  },
};
