// Plugins that others published, in one gateway. They are fetched from npm without running their scripts, and then run
// with no network but loopback, which takes Linux and user namespaces.
import { execFileSync, spawnSync } from "node:child_process";
import path from "node:path";
import { Home, toolSource, writeFiles } from "../test/support/home.ts";
import { startModel } from "../test/support/mock-model.ts";
import { medianMs, report, reportCpuEach, timed, usageOf } from "./measure.ts";

const PACKAGES = {
  "@ollama/openclaw-web-search": "0.2.2",
  "@nicfox77/parakeet-stt": "0.2.9",
  "@happycastle/oh-my-openclaw": "0.21.3",
  "jasper-context-compactor": "0.4.1",
  "@jiggai/recipes": "0.5.2",
  "@wecom/wecom-openclaw-plugin": "2026.7.2",
  "@openclaw-china/feishu": "0.1.10",
  "@openclaw/brave-plugin": "2026.9.5",
  "@openclaw/deepseek-provider": "2026.9.5",
  "@openclaw/bluebubbles": "2026.5.7",
  "@openclaw/synology-chat": "2026.9.4",
  "@openclaw/nextcloud-talk": "2026.9.5",
};

const LOOPBACK_ONLY = ["--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];

export default async function (): Promise<void> {
  // Set below, for the second run.
  const installedIn = process.env.BENCH_PACKAGES_DIR;
  if (installedIn) {
    const folders = Object.keys(PACKAGES).map((name) => path.join(installedIn, "node_modules", name));
    for (const some of [folders.slice(0, 1), folders]) await together(some);
    return;
  }
  if (spawnSync("unshare", [...LOOPBACK_ONLY, "true"]).status !== 0)
    return console.log("  Skipped: it needs unshare, ip and user namespaces.");
  const scratch = new Home();
  try {
    const cwd = writeFiles(scratch.root, { "package.json": { dependencies: PACKAGES } });
    const stdio = ["ignore", "ignore", "inherit"] as const;
    execFileSync(
      "npm",
      ["install", "--ignore-scripts", "--prefer-offline", "--no-audit", "--legacy-peer-deps", "--loglevel=error"],
      { cwd, stdio },
    );
    // This area again, in a process that is cut off from the network together with all that it starts.
    const again = [process.execPath, "node_modules/.bin/jiti", "bench/run.ts", "published"];
    const env = { ...process.env, BENCH_PACKAGES_DIR: cwd };
    const printed = execFileSync("unshare", [...LOOPBACK_ONLY, ...again], { env, encoding: "utf8" });
    console.log(printed.match(/^ .*/gm)?.join("\n"));
  } finally {
    await scratch.dispose();
  }
}

async function together(paths: string[]): Promise<void> {
  const model = await startModel({ record: false });
  const home = await Home.create(model.config, { plugins: { load: { paths } } });
  home.plugin("echo", { register: toolSource("echo", 'return "hi";') });
  const name = `${paths.length} published`;
  try {
    report(`${name}: first start`, await timed(() => home.start()), "ms");
    await home.stop();
    report(`${name}: restart`, await timed(() => home.start()), "ms");
    const { pid } = home.child;
    report(`${name}: memory after the start`, usageOf(pid).memoryMiB, "MiB");

    const list = (): Promise<{ plugins: { rootDir: string; status: string }[] }> => home.json(["plugins", "list"]);
    const loaded = (await list()).plugins.filter(
      ({ rootDir, status }) => paths.includes(rootDir) && status === "loaded",
    );
    report(`${name}: loaded`, loaded.length, "");
    report(`${name}: plugins list`, await medianMs(5, list), "ms");
    await reportCpuEach(pid, `${name}: tool call`, 2000, () => home.toolText("echo"));
    await reportCpuEach(pid, `${name}: turn with a tool call`, 100, () => home.say("use echo {}"));
    report(`${name}: memory after these`, usageOf(pid).memoryMiB, "MiB");
  } finally {
    await home.dispose();
    model.close();
  }
}
