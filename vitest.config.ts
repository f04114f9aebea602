import path from "node:path";
import { defineConfig } from "vitest/config";

const { OPENCLAW_TEST_PROFILE, OPENCLAW_TEST_SERIAL_GATEWAY } = process.env;
const isSerial = OPENCLAW_TEST_PROFILE === "low" || OPENCLAW_TEST_SERIAL_GATEWAY === "1";

export default defineConfig({
  resolve: {
    alias: [
      // The test host loads built plugins, which must share one copy of the SDK with it.
      { find: "openclaw/plugin-sdk/testing", replacement: path.resolve("dist/sdk/testing.cjs") },
      { find: /^openclaw\/plugin-sdk\/(.*)$/, replacement: path.resolve("src/sdk/subpaths/$1.ts") },
    ],
  },
  test: {
    include: ["{src,extensions,test}/**/*.test.ts"],
    server: { deps: { external: [/\/dist\/sdk\//] } },
    // Most tests drive real gateway processes, which a busy machine slows down.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000, interval: 20 } },
    maxWorkers: isSerial ? 1 : 2,
    coverage: { include: ["{src,extensions}/**/*.ts"], reporter: ["text-summary", "html"] },
  },
});
