import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { judgeCommand } from "./policy.ts";
import { splitCommands } from "./shell-words.ts";

const place = { agentId: "main", cwd: "/srv/work", isOwner: true };
const judge = (command, exec, more = {}) => judgeCommand({ tools: { exec } }, command, { ...place, ...more });
const allowlist = ["git status", "ls", "wc", "cd", "printf", "test", "/srv/work/bin/*"];

describe("the exec allowlist", () => {
  it.each([
    "ls",
    "ls -l 'a b' \"c;d\" *.md",
    "git status --short | wc -l",
    "ls 2>&1 && ls >/dev/null",
    "./bin/report today",
    "printf '%s?' -v",
    "/srv/work/bin/report",
  ])("covers %s", (command) => expect(judge(command, { allowlist })).toBe("allow"));

  it.each([
    "",
    "git push",
    "git -c alias.status=push status",
    "./ls",
    "ls; date",
    "ls\ndate",
    "ls & date",
    "ls $(date)",
    'ls "`date`"',
    "ls > list.txt",
    "ls >/dev/null.txt",
    "ls <(date)",
    "PATH=. ls",
    "printf -v 'a[$(date)]' x",
    "printf * x",
    "test ! -v 'a[$(date)]'",
    "ls 'unclosed",
    "bin/*",
    "bin/deeper/report",
    "bin/link/../report",
    "cd elsewhere && ./bin/report",
  ])("asks about %j", (command) => expect(judge(command, { allowlist })).toBe("ask"));

  it("asks by default, and when a call sets variables", () => {
    expect(judgeCommand({}, "ls", place)).toBe("ask");
    expect(judge("ls", { allowlist }, { setsVariables: true })).toBe("ask");
  });

  it("holds a guest to the guests' list", () => {
    const exec = { allowlist, guestAllowlist: ["date"] };
    expect(["ls", "date"].map((command) => judge(command, exec, { isOwner: false }))).toEqual(["ask", "allow"]);
    expect(judge("date", exec)).toBe("allow");
  });

  it("refuses an entry with a relative path, which would never match", () => {
    expect(() => judge("ls", { allowlist: ["./report"] })).toThrow("by a path from");
  });

  it("takes a program's arguments as they are", () => {
    expect(judge(["ls", "$(date); x"], { allowlist })).toBe("allow");
  });

  it("follows each mode, and an agent's own", () => {
    const verdicts = (exec) => ["ls", "date"].map((command) => judge(command, { allowlist, ...exec }));
    expect(verdicts({ mode: "deny" })).toEqual(["deny", "deny"]);
    expect(verdicts({ mode: "allowlist" })).toEqual(["allow", "deny"]);
    expect(verdicts({ security: "full" })).toEqual(["allow", "allow"]);
    expect(verdicts({ ask: "always" })).toEqual(["ask", "ask"]);
    const agents = { list: [{ id: "main", tools: { exec: { security: "deny" } } }] };
    expect(judgeCommand({ agents, tools: { exec: { mode: "full" } } }, "ls", place)).toBe("deny");
  });

  it("sees the same words as the shell", () => {
    const text = fc.string({ unit: fc.constantFrom(..."ab  ''\"\"$\\#;|=-é{},!"), maxLength: 8 });
    const lines = fc
      .sample(text, { seed: 7, numRuns: 3000 })
      .filter((args) => splitCommands(`x ${args} z`)?.length === 1);
    const script = lines.map((args) => `printf '<%s>' x ${args} z; echo`).join("\n");
    const ours = lines.map(
      (args) =>
        `${splitCommands(`x ${args} z`)[0]
          .map((word) => `<${word}>`)
          .join("")}\n`,
    );
    expect(lines.length).toBeGreaterThan(300);
    expect(execFileSync("sh", ["-c", script], { encoding: "utf8" })).toBe(ours.join(""));
  });
});
