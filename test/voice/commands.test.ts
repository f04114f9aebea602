import { spawn } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { CLI, Home, writeFiles } from "../support/home.ts";
import { linesOf, startExchange, voiceConfig } from "./support/exchange.ts";
import { THEIR_NUMBER } from "./support/phone.ts";

describe("with the mock carrier", () => {
  let exchange, home;
  beforeAll(async () => {
    exchange = await startExchange("mock", { inboundPolicy: "open", responseTools: true, transcriptTimeoutMs: 5000 });
    home = exchange.home;
  });
  afterAll(() => exchange.dispose());

  const tool = async (args) => JSON.parse(await home.toolText("voice_call", args));
  const cli = (...args) => home.json(["voicecall", ...args]);
  const lastLine = (callId) => expect.poll(async () => linesOf(await exchange.status(callId)).at(-1));

  test("the tool and the command line share the running gateway's calls", async () => {
    const byTool = await tool({ action: "initiate_call", message: "One", mode: "conversation" });
    const byCli = await cli("call", "--to", "+1 (555) 000-9999", "--message", "Two", "--mode", "conversation");
    expect((await cli("status")).calls.map(({ to }) => to).sort()).toEqual([THEIR_NUMBER, "+15550009999"]);

    const asking = tool({ action: "continue_call", callId: byCli.callId, message: "Well?" });
    await lastLine(byCli.callId).toBe("bot: Well?");
    await exchange.act("mock", { callId: byCli.callId, say: "fine" });
    expect((await asking).transcript).toBe("fine");
    await tool({ action: "speak_to_user", callId: byCli.callId, message: "Bye" });
    await tool({ action: "end_call", callId: byCli.callId });
    await cli("end", "--call-id", byTool.callId);

    const { call } = await tool({ action: "get_status", callId: byCli.callId });
    expect(linesOf(call)).toEqual(["bot: Two", "bot: Well?", "user: fine", "bot: Bye"]);
    expect(await cli("latency")).toMatchObject({ calls: 2, turnLatency: { count: 1 }, listenWait: { count: 1 } });
  });

  test("tail follows a call", async ({ onTestFinished }) => {
    const { callId } = await cli("mock", "--from", THEIR_NUMBER);
    const tail = spawn(process.execPath, [CLI, "voicecall", "tail", "--last", "1"], { env: home.env });
    onTestFinished(() => void tail.kill());
    let output = "";
    tail.stdout.on("data", (text) => (output += text));
    await expect.poll(() => output).toContain("bot: Hello.");
    await exchange.act("mock", { callId, hangUp: true });
    await expect.poll(() => output.trim().split("\n").slice(2)).toEqual([expect.stringContaining("ended: completed")]);
  });

  test("a caller has no slash commands, and cannot place calls", async () => {
    const { callId } = await exchange.act("mock", { from: THEIR_NUMBER, say: "/approve 1" });
    await lastLine(callId).toBe("bot: you said: /approve 1");
    const offered = exchange.model.requests.at(-1).tools.map((tool) => tool.function.name);
    expect(offered).toContain("read");
    expect(offered).not.toContain("voice_call");
  });

  test("a model that fails gets the caller an apology, and the call a warning", async () => {
    exchange.model.script = () => ({ status: 400, message: "no such model" });
    const { callId } = await exchange.act("mock", { from: THEIR_NUMBER, say: "hi" });
    await lastLine(callId).toMatch(/^bot: Sorry/);
    expect((await exchange.status(callId)).warning).toContain("no such model");
  });

  test.each([
    ["initiate", { message: "Hi", to: "5550001234" }, "country code"],
    ["initiate", { message: "Hi", to: "+1555<2" }, "country code"],
    ["initiate", { message: " " }, '"message" is empty'],
    ["initiate", { message: "a".repeat(3001) }, "3000"],
    ["status", { callId: "" }, '"callId" is empty'],
    ["initiate", { message: "Hi", mode: "chat" }, '"mode" must be'],
    ["speak", { callId: "nope", message: "Hi" }, "There is no call nope"],
    ["end", {}, '"callId" is required'],
  ])("%s refuses bad input (%#)", async (method, params, complaint) => {
    await expect(exchange.act(method, params)).rejects.toThrow(complaint);
  });
});

test("a new user is told each next step", async ({ onTestFinished }) => {
  const home = await Home.create();
  onTestFinished(() => home.dispose());
  expect((await home.cli(["plugins", "install", "@openclaw/voice-call"])).output).toContain("Enabled the built-in");
  expect((await home.cli(["voicecall", "status"])).output).toContain("No gateway is running");
  await home.start();
  expect((await home.cli(["voicecall", "status"])).output).toContain("voice-call.config.provider");
});

test("expose hands Tailscale the webhook's path", async ({ onTestFinished }) => {
  const home = await Home.create(voiceConfig({ provider: "mock" }));
  onTestFinished(() => home.dispose());
  const tailscale = `#!/bin/sh\necho "$@" >> "$HOME/calls"\necho '{"Self":{"DNSName":"box.tail.example."}}'\n`;
  const bin = writeFiles(path.join(home.root, "bin"), { tailscale });
  chmodSync(path.join(bin, "tailscale"), 0o755);
  const { publicUrl } = await home.json(["voicecall", "expose"], { env: { PATH: bin } });
  expect(publicUrl).toBe("https://box.tail.example/voice/webhook");
  expect(readFileSync(path.join(home.root, "calls"), "utf8")).toContain(
    "funnel --bg --yes --set-path /voice/webhook http://127.0.0.1:3334/voice/webhook",
  );
});

test("a speech provider that only the plugin's tts names is loaded", async ({ onTestFinished }) => {
  const home = await Home.create(voiceConfig({ tts: { provider: "elevenlabs" } }));
  onTestFinished(() => home.dispose());
  const { plugins } = await home.json(["plugins", "list"]);
  expect(plugins.find(({ id }) => id === "elevenlabs").status).toBe("loaded");
});
