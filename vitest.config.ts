import path from "node:path";
import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: {
    alias: [{ find: /^openclaw\/plugin-sdk\/(.*)$/, replacement: path.resolve("src/sdk/subpaths/$1.ts") }],
  },
  test: {
    include: ["{src,extensions,test}/**/*.test.ts"],
    // Most tests drive real gateway processes, which a busy machine slows down.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000, interval: 20 } },
    maxWorkers: 2,
  },
});
