import { readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from "node:fs";
import path from "node:path";
import { afterEach, beforeEach, expect, it } from "vitest";
import { Home, toolSource } from "../support/home.ts";

let home, entryFile;

const cacheEntry = () => {
  const folder = path.join(home.stateDir, "cache/modules");
  return path.join(
    folder,
    readdirSync(folder).find((name) => /^index\.ts-\w+$/.test(name)),
  );
};

async function answerOfNewGateway(tool = "word") {
  await home.start();
  const answer = await home.toolText(tool);
  await home.stop();
  return answer;
}

beforeEach(async () => {
  home = await Home.create();
  const register = `${toolSource("word", 'return "one";')}\n${toolSource("trace", "return new Error().stack;")}`;
  entryFile = path.join(home.plugin("words", { register }), "index.ts");
  await answerOfNewGateway();
});

afterEach(() => home.dispose());

it("runs an edit of the same length, and not the bytecode that was kept", async () => {
  writeFileSync(entryFile, readFileSync(entryFile, "utf8").replace("one", "two"));
  expect(await answerOfNewGateway()).toBe("two");
});

it("leaves an entry alone once it has its bytecode, and still traces errors to the author's line", async () => {
  const { ino } = statSync(cacheEntry());
  expect(await answerOfNewGateway("trace")).toContain(`${entryFile}:3:`);
  expect(statSync(cacheEntry()).ino).toBe(ino);
});

it.each([0.02, 0.2, 0.9])("gets past an entry that was cut off at %s of its length", async (share) => {
  truncateSync(cacheEntry(), Math.floor(statSync(cacheEntry()).size * share));
  expect(await answerOfNewGateway()).toBe("one");
});
