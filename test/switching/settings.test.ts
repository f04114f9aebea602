import path from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { staleBefore } from "../../src/agent/expiry.ts";
import { judgeCommand } from "../../src/exec/policy.ts";
import { installPigeon } from "../channels/pigeon.ts";
import { Home, writeFiles } from "../support/home.ts";
import { startModel } from "../support/mock-model.ts";

describe("a key that has no effect", () => {
  let home;
  beforeAll(async () => {
    home = await Home.create();
    const text = `{
      gateway: { port: ${home.port}, mode: "local", tailscale: { mode: "serve" }, remote: { token: "\${UNSET}" } },
      tools: { alow: ["read"], elevated: { enabled: false } },
      agents: { list: [{ id: "a", sandbox: { mode: "off" } },
        { id: "b", sandbox: { mode: "all" }, compaction: { mode: "safeguard" } }] },
      channels: { other: { enabled: false, anything: { at: "all" }, groups: { "*": { requireMention: true } } } },
      plugins: { entries: { other: { enabled: false, config: { anything: 1 } } } },
    }`;
    writeFiles(home.stateDir, { "openclaw.json": text });
  });
  afterAll(() => home.dispose());

  it("is named with its line, unless it is a plugin's or asks for nothing", async () => {
    const { valid, warnings } = await home.json(["config", "validate"]);
    expect(valid).toBe(true);
    expect(warnings.map((each) => each.replace(`${home.configFile}:`, ""))).toEqual([
      expect.stringMatching(/^2: gateway.remote.token needs UNSET/),
      "2: gateway.tailscale has no effect in Pulseclaw.",
      "2: gateway.remote has no effect in Pulseclaw.",
      "3: tools.alow is not a setting. Did you mean tools.allow?",
      expect.stringMatching(/^5: agents.list\[1\].sandbox asks for a restriction/),
      "5: agents.list[1].compaction.mode has no effect in Pulseclaw.",
    ]);
  });

  it("is told by the doctor and at start, and not by other commands", async () => {
    expect((await home.cli(["doctor"])).stdout).toContain(":3: tools.alow");
    for (const args of ["sessions list", "config set logging.level info"])
      expect((await home.cli(args.split(" "))).output).not.toContain("alow");
    await home.start();
    await expect.poll(() => home.log.match(/tools\.alow/g)).toHaveLength(1);
  });

  it("is refused where going on would get round it", async () => {
    expect((await home.cli(["config", "set", "proxy.enabled", "true"])).stderr).toContain("asks for a proxy");
  });
});

describe("OpenClaw's restrictions", () => {
  let home, model, pigeon;
  const agents = {
    main: { params: { temperature: 0.25 } },
    boxed: { sandbox: { mode: "all", workspaceAccess: "ro" } },
    half: { sandbox: { mode: "non-main" } },
    remote: { tools: { exec: { host: "node" } } },
  };
  beforeAll(async () => {
    model = await startModel();
    home = await Home.create(model.config, {
      gateway: { bind: "lan", tls: { enabled: true }, auth: { mode: "none" }, controlUi: { enabled: false } },
      agents: { entries: agents },
      tools: { profile: "coding", exec: { mode: "full" }, toolsBySender: { "id:cat": { deny: ["write"] } } },
      approvals: { approvers: ["pigeon:ann"] },
      commands: { allowFrom: { pigeon: ["cat"] } },
      session: {
        reset: { mode: "idle", idleMinutes: 60 },
        sendPolicy: { rules: [{ action: "deny", match: { keyPrefix: "pigeon:direct:dan" } }] },
      },
      security: { installPolicy: { enabled: true } },
      channels: { pigeon: { token: "t", allowFrom: ["*"], guilds: { one: { tools: { deny: ["edit"] } } } } },
    });
    pigeon = await installPigeon(home);
    await home.start();
  });
  afterAll(async () => {
    await home.dispose();
    for (const server of [model, pigeon]) server.close();
  });

  const offered = () => (model.requests.at(-1).tools ?? []).map((tool) => tool.function.name);
  const textOf = async (from, text) => (await pigeon.say(from, text)).map((message) => message.text).join("");
  async function toolsOf(agent, session = "main") {
    await home.say("hi", {
      model: `openclaw/${agent}`,
      headers: { "x-openclaw-session-key": `agent:${agent}:${session}` },
    });
    return offered();
  }

  it("runs no command that was meant for a sandbox or another machine", async () => {
    expect(await toolsOf("main")).toEqual(expect.arrayContaining(["exec", "write", "memory_search"]));
    expect((await toolsOf("boxed")).filter((name) => /exec|read|write|web/.test(name))).toEqual(["read"]);
    expect(await toolsOf("half")).toContain("exec");
    expect((await toolsOf("half", "other")).filter((name) => /exec|read/.test(name))).toEqual([]);
    expect(await toolsOf("remote")).not.toContain("exec");
    const verdicts = Object.keys(agents).map((agentId) => judgeCommand(home.config, "true", { agentId, cwd: "/" }));
    expect(verdicts).toEqual(["allow", "deny", "deny", "deny"]);
  });

  it("holds everyone to tool rules that it cannot aim", async () => {
    await pigeon.say("bob", "hi");
    expect(offered().filter((name) => /^(read|write|edit)$/.test(name))).toEqual(["read"]);
    await pigeon.say("ann", "hi");
    expect(offered().filter((name) => /^(read|write|edit)$/.test(name))).toEqual(["read", "write"]);
  });

  it("follows the lists for commands and sessions", async () => {
    expect(await textOf("bob", "/status")).toContain("not allowed");
    expect(await textOf("cat", "/model mock/small")).toBe("Model: mock/small");
    expect(await textOf("dan", "hi")).toBe("");
    expect(await textOf("cat", "hi")).toBe("you said: hi");
    expect(model.requests.at(-1).temperature).toBe(0.25);
  });

  it("starts afresh in a session that has been idle", async () => {
    await pigeon.say("eve", "remember this");
    await pigeon.say("eve", "soon after");
    expect(JSON.stringify(model.requests.at(-1))).toContain("remember this");
    const db = new DatabaseSync(path.join(home.stateDir, "pulseclaw.db"), { timeout: 5000 });
    db.exec("UPDATE sessions SET updated_at = updated_at - 3700000");
    db.close();
    await pigeon.say("eve", "much later");
    expect(JSON.stringify(model.requests.at(-1))).not.toContain("remember this");
  });

  it("stays on loopback, behind its token, and installs nothing", async () => {
    expect(home.log).toContain("ready at http://127.0.0.1");
    expect((await home.request("/tools/invoke", {}, { token: null })).status).toBe(401);
    expect((await home.request("/")).status).toBe(404);
    expect((await home.cli(["plugins", "install", "./plugin"])).stderr).toContain("security.installPolicy");
  });
});

it("ends a session after an idle time or at the hour of the day", () => {
  const at = (day, hour) => new Date(2026, 4, day, hour).getTime();
  const limit = (session, conversation) => staleBefore({ session }, { conversation }, at(10, 3));
  expect(limit({})).toBeUndefined();
  expect(limit({ reset: { mode: "daily" } })).toBe(at(9, 4));
  expect(limit({ reset: { atHour: 2, idleMinutes: 120 } })).toBe(at(10, 2));
  const session = { reset: { mode: "none" }, resetByType: { group: { mode: "idle", idleMinutes: 120 } } };
  expect(limit(session, { chatType: "direct" })).toBeUndefined();
  expect(limit(session, { chatType: "group" })).toBe(at(10, 1));
});
