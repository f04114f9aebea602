// What holds for the built-in plugins together. What each registers is in its own folder, in `contract.test.ts`.
import { readdirSync } from "node:fs";
import { inspectPlugin } from "openclaw/plugin-sdk/testing";
import { beforeAll, expect, it } from "vitest";

const builtIns = readdirSync("extensions", { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => name);
const inspections = new Map();

beforeAll(async () => {
  for (const plugin of builtIns) inspections.set(plugin, await inspectPlugin({ plugin }));
});

it.each(builtIns)("%s registers something, as its manifest says and in a shape that the gateway takes", (id) => {
  expect(inspections.get(id).faults).toEqual([]);
  expect(inspections.get(id).registered).not.toEqual({});
});

it("gives every provider, channel, tool, command and route one owner", () => {
  const claims = [...inspections.values()].flatMap(({ registered: { hooks, services, ...owned } }) =>
    Object.entries(owned).flatMap(([list, names]) => names.map((name) => `${list}: ${name}`)),
  );
  expect(claims.filter((claim, at) => claims.indexOf(claim) !== at)).toEqual([]);
});
