import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    // The SDK's shared cases use the global `it`.
    globals: true,
    // The SDK is linked from outside node_modules, and Node must load it as it is.
    server: { deps: { external: [/\.cjs$/] } },
    testTimeout: 30_000,
    hookTimeout: 30_000,
  },
});
