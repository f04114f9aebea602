// The templates of `plugins init` and the code in the guides, under the real vitest and compiler.
import { cpSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { Home, writeFiles } from "../support/home.ts";
import { CHECKOUT, lendModules, run } from "./support.ts";

const KINDS = ["tool", "hook", "channel", "provider"];
const home = new Home();
const project = path.join(home.root, "project");

const ACME_CLIENT = `
  type Event = { id: string; user: string; room: string; text: string; acknowledge(): void };
  export async function* connect(_token: string, _signal: AbortSignal): AsyncGenerator<Event> {}
  export async function post(_token: string, _to: string, _text: string): Promise<void> {}`;

const TYPE_CHECKS = `
  import type { ToolPlugin } from "@openclaw/sdk";
  import { Type } from "@sinclair/typebox";
  import type { OpenClawPluginApi } from "openclaw/plugin-sdk/plugin-entry";
  import type { ModelDefinitionConfig } from "openclaw/plugin-sdk/provider-model-shared";
  import { z } from "openclaw/plugin-sdk/zod";
  import { expectTypeOf } from "vitest";

  declare const api: OpenClawPluginApi;
  api.registerTool({
    name: "a",
    parameters: Type.Object({ n: Type.Number() }),
    execute: (id, params) => [expectTypeOf(id).toBeString(), expectTypeOf(params).toEqualTypeOf<{ n: number }>()],
  });
  api.registerTool({
    name: "b",
    required: ["city"],
    parameters: { type: "object", properties: { city: { type: "string" }, units: { enum: ["si", "us"] } } },
    execute({ city, units }, context) {
      expectTypeOf(city).toBeString();
      expectTypeOf(units).toEqualTypeOf<"si" | "us" | undefined>();
      return context.config.weather?.apiKey;
    },
  });
  api.registerTool((context) => ({ name: context.agentId, execute: () => "" }));
  api.registerCli(({ program }) => expectTypeOf(program.name()).toBeString());
  // @ts-expect-error There is no such hook.
  api.on("before_tool_cal", () => {});
  // @ts-expect-error A message needs its sender.
  api.runtime.channel.receive({ text: "Hi" });
  expectTypeOf<ModelDefinitionConfig["id"]>().toBeString();
  expectTypeOf(z.string().parse("")).toBeString();
  declare const cfg: import("openclaw/plugin-sdk/core").OpenClawConfig;
  expectTypeOf(cfg.agents?.list?.[0]?.workspace).toEqualTypeOf<string | undefined>();
  export const typed: ToolPlugin<{ city: string }> = { type: "tool", onLoad: ({ city }) => void city.trim() };
  export const forBothHosts: import("openclaw/plugin-sdk").ChannelPlugin<{ token: string }> = {
    id: "both",
    outbound: { chunkerMode: "markdown" },
    status: { probeAccount: ({ account }) => account.token },
    setup: { applyAccountConfig: ({ cfg, input }) => ({ ...cfg, channels: { both: { token: input.token?.trim() } } }) },
  };
  export default { type: "tool", tools: [{ name: "c", handler: (_, { agentId }) => agentId }] } satisfies ToolPlugin;`;

function filesOfGuide(kind) {
  const page = readFileSync(path.join(CHECKOUT, `docs/writing-a-${kind}.md`), "utf8");
  const blocks = (language) =>
    Array.from(page.matchAll(new RegExp(`^\`{3}${language}\n(.*?)^\`{3}`, "gms")), ([, code]) => code);
  const [entry, test] = blocks("ts");
  return { "openclaw.plugin.json": blocks("json")[0], "index.ts": entry, "index.test.ts": test };
}

beforeAll(async () => {
  for (const kind of KINDS) {
    await home.json(["plugins", "init", `project/new-${kind}`, "--kind", kind]);
    writeFiles(path.join(project, `guide-${kind}`), filesOfGuide(kind));
  }
  const subpaths = readdirSync(path.join(CHECKOUT, "src/sdk/subpaths")).map(
    (file) => `plugin-sdk/${file.slice(0, -3)}`,
  );
  writeFiles(project, {
    "package.json": { type: "module" },
    "guide-channel/acme-client.ts": ACME_CLIENT,
    "types.ts": TYPE_CHECKS,
    "subpaths.ts": ["plugin-sdk", "extension-api", ...subpaths]
      .map((name) => `import {} from "openclaw/${name}";`)
      .join("\n"),
  });
  cpSync(path.join(CHECKOUT, "templates/common"), project, { recursive: true });
  lendModules(project);
});
afterAll(() => home.dispose());

it("passes the tests of every template and guide", { timeout: 240_000 }, async () => {
  const args = [
    "node_modules/vitest/vitest.mjs",
    "run",
    "--maxWorkers=1",
    "--reporter=json",
    "--outputFile=report.json",
  ];
  await run(process.execPath, [...args, "--reporter=default"], project);
  const { testResults } = JSON.parse(readFileSync(path.join(project, "report.json"), "utf8"));
  expect(testResults.map(({ status }) => status)).toEqual(Array(KINDS.length * 2).fill("passed"));
});

it("type-checks them, and every subpath", async () => {
  expect(await run(process.execPath, ["node_modules/typescript/bin/tsc"], project)).toBe("");
});

it("writes a reference with every current subpath, its values, its types and their comments", async () => {
  const file = path.join(home.root, "reference.md");
  await run(process.execPath, ["node_modules/jiti/lib/jiti-cli.mjs", "scripts/sdk-reference.ts", file], CHECKOUT);
  const sections = new Map(
    readFileSync(file, "utf8")
      .split("\n## ")
      .map((text) => [/`(.*?)`/.exec(text)?.[1], text]),
  );
  expect(sections.get("plugin-entry")).toMatch(/`definePluginEntry`.*`OpenClawPluginApi`/s);
  expect([...sections.values()].join()).toContain("`definePluginEntry`: Makes the default export");
  for (const built of readdirSync(path.join(CHECKOUT, "dist/sdk")).filter((name) => name.endsWith(".cjs"))) {
    const part = built.slice(0, -4);
    if (["index", "compat", "extension-api", "zod"].includes(part)) continue;
    const names = Object.keys(await import(path.join(CHECKOUT, "dist/sdk", built)));
    const text = sections.get(part) + (sections.get(part).includes("[the root]") ? sections.get("compat") : "");
    const unlisted = names.filter((name) => !text.includes(`\`${name}\``));
    expect(
      unlisted.filter((name) => !["default", "__esModule", "module.exports"].includes(name)),
      part,
    ).toEqual([]);
  }
});
