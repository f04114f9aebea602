import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { LiveConfig } from "../../src/config/live-config.ts";
import { resolvePaths } from "../../src/config/paths.ts";
import { Log } from "../../src/core/log.ts";
import { openHost } from "../../src/host/open.ts";
import { SETTINGS } from "../../src/host/settings.ts";
import { askModel } from "../../src/models/ask.ts";

export const user = (content) => ({ role: "user", content, timestamp: 0 });

/** A host in the test's process, with no plugins. */
export async function openLocalHost(config) {
  const paths = resolvePaths({ OPENCLAW_STATE_DIR: mkdtempSync(path.join(tmpdir(), "pulseclaw-models-")) });
  writeFileSync(paths.configFile, JSON.stringify(config));
  const log = new Log();
  const host = await openHost(paths, log, new LiveConfig(paths, SETTINGS, log));
  return {
    host,
    ask: (question = {}) => askModel(host, { caller: {}, messages: [user("ping")], ...question }),
    async close() {
      await host.scope.close();
      rmSync(paths.stateDir, { recursive: true, force: true });
    },
  };
}
