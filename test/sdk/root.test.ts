import { linkSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { addProbe } from "../runtime/probe.ts";
import { Home, writeFiles } from "../support/home.ts";

const REGISTER = `seen.push(import("openclaw/plugin-sdk/security-runtime"));`;
const probes = {};
let home;

beforeAll(async () => {
  home = await Home.create({ plugins: { entries: { restricted: { permissions: ["file-read", "file-write"] } } } });
  for (const id of ["trusted", "restricted"]) {
    const at = (name) => path.join(home.root, "files", id, name);
    mkdirSync(at(""), { recursive: true });
    writeFiles(at(""), { "box/notes/a": "note", "apart/secret": "secret", "apart/twin": "twin" });
    symlinkSync("../apart", at("box/out"));
    symlinkSync("../apart/new", at("box/dangling"));
    symlinkSync("notes", at("box/alias"));
    linkSync(at("apart/twin"), at("box/twin"));
    probes[id] = addProbe(home, { id, register: REGISTER });
  }
  await home.start();
});
afterAll(() => home.dispose());

describe.for(["trusted", "restricted"])("root() in a %s plugin", (id) => {
  const at = (name) => path.join(home.root, "files", id, name);
  /** Makes each call in turn, and gives its result, or the code of its error. */
  const outcomesOf = (...calls) =>
    probes[id](
      async ({ seen: [sdk], input: { dir, calls } }) => {
        const box = await (await sdk).root(dir);
        const outcomes = [];
        for (const [method, ...args] of calls) outcomes.push(await box[method](...args).catch((error) => error.code));
        return outcomes.map((outcome) => outcome ?? "done");
      },
      { dir: at("box"), calls },
    );

  test("reads, writes, moves and removes, and replaces nothing unasked", async () => {
    const steps = [
      [["write", "new/b", "1"], "done"],
      [["write", "new/b", "[2]"], "done"],
      [["create", "new/b", "3"], "already-exists"],
      [["create", "new/c", "4"], "done"],
      [["move", "new/b", "new/c"], "already-exists"],
      [["move", "new/b", "new/d"], "done"],
      [["readJson", "new/d"], [2]],
      [["readText", "new/d", { maxBytes: 2 }], "too-large"],
      [["move", "new/d", "new/c", { overwrite: true }], "done"],
      [["remove", "new"], "not-empty"],
      [["remove", "new/c"], "done"],
      [["exists", "new/c"], false],
      [["readText", "new/c"], "not-found"],
      [["readText", "alias/a"], "symlink"],
      [["readText", "alias/a", { symlinks: "follow-within-root" }], "note"],
      [["remove", "alias"], "done"],
      [["readText", at("box/notes/a")], "note"],
      [["write", "notes/a", "", { denyMutations: { paths: [] } }], "UNSUPPORTED"],
    ];
    expect(await outcomesOf(...steps.map(([call]) => call))).toEqual(steps.map(([, outcome]) => outcome));
  });

  test("refuses every way out", async () => {
    const calls = ["../apart/secret", at("apart/secret"), "out/secret", "out/new/file", "dangling"].flatMap((name) => [
      ["readText", name, { symlinks: "follow-within-root" }],
      ["write", name, "x"],
      ["create", name, "x"],
      ["mkdir", name],
      ["remove", `${name}/below`],
      ["exists", name],
      ["move", "notes/a", name, { overwrite: true }],
      ["move", name, "taken"],
    ]);
    const outcomes = await outcomesOf(...calls, ["readText", "twin"], ["write", "twin", "x"], ["remove", "out/secret"]);
    expect(new Set(outcomes)).toEqual(new Set(["outside-workspace", "path-alias", "symlink", "hardlink"]));
    expect(readdirSync(at("apart"))).toEqual(["secret", "twin"]);
    expect(readFileSync(at("apart/secret"), "utf8")).toBe("secret");
  });
});
