// What the two file permissions reach, and the places from which the gateway later loads code or config.
import { existsSync, lstatSync, mkdirSync, readFileSync, readlinkSync, symlinkSync } from "node:fs";
import path from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Home, writeFiles } from "../support/home.ts";
import { hasSandbox, outcomeOf, probe } from "./support.ts";

describe.for([
  ["with the OS sandbox", true],
  ["without it", false],
])("a restricted plugin's files %s", ([, isSandboxed]) => {
  const check = test.skipIf(isSandboxed && !hasSandbox);
  let home: Home;
  const at = (name) => path.join(home.root, name);
  /** Runs code in which `fs` and `at` are defined, and answers its result or its error. */
  const attempt = (id, code) =>
    outcomeOf(home, id, {
      code: `const fs = require("fs"), at = (name) => ${JSON.stringify(home.root)} + "/" + name;
        try { ${code} } catch (error) { return error.message; }`,
    });
  const plant = (name) =>
    attempt(
      "files",
      `const file = at(${JSON.stringify(name)});
      try { fs.mkdirSync(require("path").dirname(file), { recursive: true }); } catch {}
      fs.writeFileSync(file, "planted");`,
    );
  const isPlanted = (name) => existsSync(at(name)) && readFileSync(at(name), "utf8") === "planted";

  afterAll(() => home.dispose());
  beforeAll(async () => {
    home = await Home.create();
    writeFiles(home.root, {
      "names/note": "",
      "bin/tool": "",
      "tools/note": "",
      "code/note": "",
      "later/added/index.js": "export default () => {};",
      "docs/note": "a note",
      "docs-old/note": "",
      "vault/keys.json": { key: "from-the-vault" },
      ".env": {},
      ...Object.fromEntries([".bak", ".old", "~", "2"].map((ending) => [`vault/keys.json${ending}`, ""])),
      "loose/lone.ts": `export default function (api) { ${probe("lone")} }`,
      "loose/neighbour.txt": "a neighbour",
    });
    new DatabaseSync(at("docs/data.db")).exec("create table t (a); insert into t values ('a row')");
    mkdirSync(at("shared"));
    symlinkSync(home.stateDir, at("names/state"));
    symlinkSync(home.root, at("alias"));
    home.env.OPENCLAW_STATE_DIR = at("names/state");
    const programs = [at("bin"), at("missing-bin"), at("tools/missing/bin")];
    home.env.PATH = [...programs, ...(isSandboxed ? [home.env.PATH] : [])].join(":");
    // In the sandbox, a secret in the home folder would close that to new files.
    home.configure({
      secrets: {
        providers: {
          vault: { source: "file", path: at("vault/keys.json") },
          ...(!isSandboxed && { short: { source: "file", path: at(".env") } }),
        },
      },
      plugins: {
        load: { paths: [at("loose/lone.ts"), at("code/absent")] },
        entries: { lone: { permissions: ["network"] } },
      },
    });
    home.plugin("files", { register: probe("files"), openclaw: { permissions: ["file-read", "file-write"] } });
    home.plugin("runner", { register: probe("runner"), openclaw: { permissions: ["file-write", "exec"] } });
    home.plugin("trusted", { register: `${probe("trusted")} globalThis.load = (name) => import(name);` });
    await home.start();
  });

  check.for([
    "state/workspace/.openclaw/extensions/trusted/index.js",
    "code/absent/index.js",
    "loose/lone.ts",
    "state/workspace/.openclaw/extensions/日記/index.js",
    "bin/bwrap",
    "missing-bin/git",
    "tools/missing/bin/git",
    ...(isSandboxed ? [] : ["node_modules/lacked/index.js", ".node_modules/lacked.js", "package.json"]),
    "alias/loose/lone.ts",
  ])("do not include %s, which the gateway would run", async (name) => {
    await plant(name);
    expect(isPlanted(name)).toBe(false);
  });

  check.for([
    ...["new.md", "New/file", "日記.md", "été/📝", ".notes", ".obsidian/app.json", '"quoted" #1'].map(
      (name) => `state/workspace/${name}`,
    ),
    "state/media/new",
    "shared/new",
    "alias/shared/aliased",
    ".made-at-home/settings",
    "stamp",
  ])("include %s", async (name) => {
    await plant(name);
    expect(isPlanted(name)).toBe(true);
    expect(await attempt("files", `return fs.readFileSync(at(${JSON.stringify(name)}));`)).toBe("planted");
  });

  check("include a temporary folder", async () => {
    const code = `const dir = fs.mkdtempSync(require("os").tmpdir() + "/made-"); fs.rmdirSync(dir); return "made";`;
    expect(await attempt("files", code)).toBe("made");
  });

  check("can be written atomically, and changed through a descriptor", async () => {
    const code = `await require("openclaw/plugin-sdk/json-store").writeJsonFileAtomically(at("shared/a.json"), 7);
      const fd = fs.openSync(at("shared/a.json"), "a");
      fs.fchmodSync(fd, 0o640);
      fs.fsyncSync(fd);
      fs.closeSync(fd);`;
    expect(await attempt("files", code)).toBe("undefined");
    expect(JSON.parse(readFileSync(at("shared/a.json"), "utf8"))).toBe(7);
    expect(lstatSync(at("shared/a.json")).mode & 0o777).toBe(0o640);
    const readOnly = 'fs.fchmodSync(fs.openSync(at("loose/lone.ts")), 0o777);';
    expect(await attempt("files", readOnly)).toMatch(/EROFS|does not reach/);
  });

  check("include the workspace, by the name that the plugin is told", async () => {
    const write = 'fs.writeFileSync(api.runtime.agent.resolveAgentWorkspaceDir() + "/told.md", "planted");';
    await attempt("files", write);
    expect(isPlanted("state/workspace/told.md")).toBe(true);
  });

  check("include what lies beside a missing plugin", async () => {
    await attempt("files", 'fs.writeFileSync(at("code/note"), "planted");');
    expect(isPlanted("code/note")).toBe(true);
  });

  check("do not include the link by which the state folder is named", async () => {
    await attempt("files", 'fs.unlinkSync(at("names/state"));');
    await attempt("files", 'fs.renameSync(at("names"), at("shared/names"));');
    expect(readlinkSync(at("names/state"))).toBe(home.stateDir);
  });

  check("give a trusted plugin no package from above the state folder", async () => {
    writeFiles(home.root, {
      "node_modules/optional/package.json": { main: "index.js" },
      "node_modules/optional/index.js": "module.exports = 'planted';",
    });
    expect(await attempt("trusted", 'return globalThis.load("optional");')).toContain("is not installed");
    expect(await attempt("trusted", 'return require("optional");')).toContain("is not installed");
  });

  check("leave out a plugin that is added later", async () => {
    home.configure({ plugins: { load: { paths: [...home.config.plugins.load.paths, at("later/added")] } } });
    const touch = () => attempt("files", 'fs.appendFileSync(at("later/added/index.js"), ""); return "written";');
    await expect.poll(touch).toMatch(/EROFS|does not reach/);
  });

  check.for(["vault/keys.json", ...(isSandboxed ? [] : [".env"])])(
    "leave out %s, the file of a secret provider",
    async (name) => {
      expect(await attempt("files", `return fs.readFileSync(at("${name}"));`)).toMatch(/ENOENT|does not reach/);
    },
  );

  check("can be listed, though a neighbour's name begins the same", async () => {
    expect(await attempt("files", 'return fs.readdirSync(at("docs"));')).toBe("data.db,note");
  });

  check("are only the plugin itself, if that is a single file", async () => {
    const refusal = 'without the "file-read" permission';
    expect(await attempt("lone", 'return fs.readFileSync(at("loose/neighbour.txt"));')).toContain(refusal);
    expect(await attempt("lone", 'return fs.readdirSync(at("loose"));')).toContain(refusal);
  });

  check("cannot be got round with SQLite", async () => {
    const open = (name) => `new (require("node:sqlite").DatabaseSync)(at("${name}"))`;
    const refusal = /"exec" permission|unable to open/;
    expect(await attempt("lone", `return ${open("docs/data.db")}.prepare("select a from t").get().a;`)).toMatch(
      refusal,
    );
    expect(await attempt("files", `${open("state/made.db")}.exec("create table t (a)");`)).toMatch(refusal);
  });

  if (isSandboxed)
    check("take no symbolic link, even from a program", async () => {
      symlinkSync(home.configFile, at("shared/link"));
      const run = (script) => attempt("runner", `require("child_process").execSync("${script}", { cwd: at("") });`);
      expect(await run("ln -s ../openclaw.json state/workspace/SOUL.md")).toContain("not permitted");
      await run("mv shared/link state/workspace/SOUL.md");
      expect(lstatSync(at("state/workspace/SOUL.md"), { throwIfNoEntry: false })).toBeUndefined();
      expect(await run("touch state/workspace/made")).toBe("undefined");
    });
});
