import { execFileSync } from "node:child_process";
import path from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { Home, writeFiles } from "../support/home.ts";
import { startRegistries } from "../support/registries.ts";

let home;
let hub;
let shop;

function commit(name, files) {
  const dir = writeFiles(path.join(home.root, name), files);
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], { cwd: dir, env: home.env });
  git("init", "--quiet");
  git("add", ".");
  git("commit", "--quiet", "--message", "Change");
  return { url: `file://${dir}`, sha: String(git("rev-parse", "HEAD")).trim() };
}

const plugins = (...args) => home.cli(["plugins", ...args]);
const skillsOf = async (id) =>
  (await home.json(["skills", "list"])).skills.filter(({ source }) => source === id).map(({ name }) => name);

beforeAll(async () => {
  hub = await startRegistries();
  home = await Home.create({ plugins: { clawhub: { url: hub.url } } });
  writeFiles(home.root, { ".gitconfig": `[url "file://${home.root}/"]\ninsteadOf = https://github.com/acme/\n` });
  const mono = commit("mono", { "packs/deep/commands/early.md": "Early." });
  commit("mono", { "packs/deep/commands/late.md": "Late." });
  commit("solo", { ".codex-plugin/plugin.json": { name: "solo" }, "skills/alone/SKILL.md": "Alone." });
  shop = commit("shop", {
    "plugins/near/commands/first.md": "First.",
    "skills/picked/SKILL.md": "Picked.",
    "skills/left/SKILL.md": "Left.",
    ".claude-plugin/marketplace.json": {
      name: "shop",
      plugins: [
        { name: "near", source: "./plugins/near", description: "Close\u001b[2J by" },
        { name: "some", source: "./", strict: false, skills: ["./skills/picked"] },
        { name: "deep", source: { source: "git-subdir", url: mono.url, path: "packs/deep", sha: mono.sha } },
        { name: "solo", source: { source: "github", repo: "acme/solo" } },
        { name: "astray", source: "../solo" },
      ],
    },
  });
  expect((await plugins("marketplace", "add", shop.url)).output).toContain('Added "shop", with 5 plugins');
});

afterAll(async () => {
  hub.close();
  await home.dispose();
});

it("lists what a marketplace offers, by its name or its source", async () => {
  expect((await plugins("marketplace", "list", "shop")).stdout).toContain("near@shop | Close [2J by");
  expect((await home.json(["plugins", "marketplace", "list", "acme/shop"])).plugins).toHaveLength(5);
});

it.each([
  ["near", ["first"]],
  ["some", ["picked"]],
  ["deep", ["early"]],
  ["solo", ["alone"]],
])("installs %s", async (name, skills) => {
  expect(await plugins("install", `${name}@shop`)).toMatchObject({ code: 0 });
  expect(await skillsOf(name)).toEqual(skills);
});

it("updates from the same marketplace", async () => {
  commit("shop", { "plugins/near/commands/second.md": "Second." });
  expect(await plugins("update", "near")).toMatchObject({ code: 0 });
  expect(await skillsOf("near")).toEqual(["first", "second"]);
});

it("refuses an entry that leaves its repository, or is not there", async () => {
  expect((await plugins("install", "astray@shop")).stderr).toContain("leaves its repository");
  expect((await plugins("install", "nothing@shop")).stderr).toContain('has no plugin "nothing"');
});

it("uses the marketplaces that Claude knows, and leaves their list alone", async () => {
  const installLocation = writeFiles(path.join(home.root, "checkout"), {
    ".agents/plugins/marketplace.json": { plugins: [{ name: "known", source: { source: "local", path: "./known" } }] },
    "known/commands/hello.md": "Hello.",
  });
  writeFiles(home.root, { ".claude/plugins/known_marketplaces.json": { theirs: { installLocation } } });
  await plugins("install", "known@theirs");
  expect(await skillsOf("known")).toEqual(["hello"]);
  expect((await plugins("marketplace", "remove", "theirs")).stderr).toContain("Remove it in Claude");
  await plugins("marketplace", "remove", "shop");
  expect((await home.json(["plugins", "marketplace", "list"])).marketplaces).toMatchObject([{ name: "theirs" }]);
});

it("browses ClawHub page by page, and searches it", async () => {
  const list = "/api/v1/packages?family=";
  const search = (family) => `/api/v1/packages/search?family=${family}&limit=20&q=rain & sun`;
  hub.routes
    .set(`${list}code-plugin&limit=100`, { items: [{ name: "a" }], nextCursor: "next" })
    .set(`${list}code-plugin&limit=100&cursor=next`, { items: [{ name: "c" }], nextCursor: null })
    .set(`${list}bundle-plugin&limit=100`, { items: [{ name: "b", latestVersion: "1.0.0", summary: "Bees" }] })
    .set(search("code-plugin"), { results: [{ score: 1, package: { name: "fair" } }] })
    .set(search("bundle-plugin"), { results: [{ score: 9, package: { name: "best" } }] });
  expect((await plugins("marketplace", "list", "clawhub")).output).toBe(
    "clawhub:a\nclawhub:b | 1.0.0 | Bees\nclawhub:c\n",
  );
  expect((await plugins("search", "rain & sun")).output).toBe("clawhub:best\nclawhub:fair\n");
});
