import { existsSync, realpathSync, statSync } from "node:fs";
import path from "node:path";
import { resolveUserPath } from "../../../config/paths.ts";
import { Problem } from "../../../core/errors.ts";
import { copyFolder } from "../copy-folder.ts";
import { integrityOf, integrityOfFolder } from "../integrity.ts";
import type { Source } from "../request.ts";

const ARCHIVE = /\.(?:zip|tgz|tar|tar\.gz)$/i;
const PREFIX = /^(?:file:(?!\/\/)|npm-pack:)/;
const PATH = /^(?:[.~/\\]|[a-z]:[\\/])/i;

/** A folder or an archive on this machine. */
export const localSource: Source = {
  accepts: (spec) =>
    PREFIX.test(spec) || PATH.test(spec) || (ARCHIVE.test(spec) && !spec.includes("://")) || existsSync(spec),

  async fetch(given, { scratchDir }) {
    const spec = resolveUserPath(given.replace(PREFIX, ""));
    const stats = statSync(spec, { throwIfNoEntry: false });
    if (!stats) throw new Problem("NOT_FOUND", `There is no folder or archive at ${spec}.`);
    if (stats.isDirectory()) {
      const originalDir = realpathSync(spec);
      const dir = await copyFolder(originalDir, scratchDir);
      return { source: "path", spec, originalDir, dir, integrity: integrityOfFolder(dir) };
    }
    if (!ARCHIVE.test(spec)) {
      throw new Problem("BAD_INPUT", `${spec} is not a folder, or a .tgz, .tar.gz, .tar or .zip file`, {
        fix: "Name the plugin's folder.",
      });
    }
    const { unpack } = await import("../archive.ts");
    return {
      source: "archive",
      spec,
      dir: await unpack(spec, scratchDir, path.basename(spec)),
      integrity: await integrityOf(spec),
    };
  },
};
