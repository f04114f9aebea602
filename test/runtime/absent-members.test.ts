import { afterAll, beforeAll, expect, test } from "vitest";
import { Home } from "../support/home.ts";

const tool = (name, code) => `api.registerTool({ name: "${name}", execute: async () => JSON.stringify(${code}) });`;
let home;

beforeAll(async () => {
  home = await Home.create({ plugins: { entries: { apart: { permissions: [] } } } });
  home.plugin("early", { register: "api.registerUnheardOfGuard({});" });
  for (const id of ["near", "apart"]) {
    home.plugin(id, {
      register:
        tool(`${id}_method`, "api.runtime.media.resizeToJpeg()") + tool(`${id}_subject`, "api.runtime.nodes.list()"),
    });
  }
  home.plugin("careful", {
    register: tool(
      "careful",
      `[typeof api.runtime.tasks, "tasks" in api.runtime, typeof api.runtime.log, typeof api.getConfig,
        api.runtime.agent === api.runtime.agent, typeof structuredClone(api.runtime.agent.defaults)]`,
    ),
  });
  await home.start();
});
afterAll(() => home.dispose());

const statusOf = async (id) => (await home.cli(["plugins", "inspect", id])).stdout;
const failureOf = async (name) => (await home.invoke(name)).body.error.message;

test.for(["near", "apart"])("a call of an absent member names it and the plugin (%s)", async (id) => {
  expect(await failureOf(`${id}_method`)).toContain(`Plugin "${id}" needs "resizeToJpeg" from "api.runtime.media"`);
  expect(await failureOf(`${id}_subject`)).toContain('after reading "nodes" from "api.runtime"');
  expect(await statusOf(id)).toContain('It looked for "resizeToJpeg" in "api.runtime.media"');
});

test("so does a failure to load, for a member of api", async () => {
  expect(await statusOf("early")).toContain('Plugin "early" needs "registerUnheardOfGuard" from "api"');
});

test("an absent member stays undefined, and a name that OpenClaw lacks too gets no warning", async () => {
  const answer = JSON.parse(await home.toolText("careful", {}));
  expect(answer).toEqual(["undefined", false, "undefined", "undefined", true, "object"]);
  expect((await statusOf("careful")).match(/looked for "\w+"/g)).toEqual(['looked for "tasks"']);
});
