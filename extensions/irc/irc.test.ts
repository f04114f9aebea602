import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { connect } from "node:net";
import path from "node:path";
import { createInterface } from "node:readline";
import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import { Home, writeFiles } from "../../test/support/home.ts";
import { startModel } from "../../test/support/mock-model.ts";
import { freePort } from "../../test/support/server.ts";

const NGIRCD = "/usr/sbin/ngircd";

describe.skipIf(!existsSync(NGIRCD))("IRC, on ngircd", () => {
  let home, model, port, server, ann, operator;

  async function startServer() {
    server = spawn(NGIRCD, ["--nodaemon", "--config", path.join(home.root, "ngircd.conf")]);
    for await (const line of createInterface(server.stdout)) if (line.includes("Now listening")) break;
    server.stdout.resume();
  }

  async function join(nick, user = nick) {
    const socket = connect(port, "127.0.0.1").on("error", () => {});
    const lines = [];
    createInterface(socket)
      .on("line", (line) => lines.push(line))
      .on("error", () => {});
    const write = (line) => socket.write(`${line}\r\n`);
    for (const line of [`NICK ${nick}`, `USER ${user} 0 * :${nick}`, "JOIN #team"]) write(line);
    await vi.waitUntil(() => lines.join().includes(" 366 "), 20_000);
    const heard = () => lines.flatMap((line) => /^:pulse!\S+ PRIVMSG (.*)/.exec(line)?.[1] ?? []);
    return { write, heard, lines };
  }

  const account = async () => (await operator.call("channels.status")).accounts[0];

  beforeAll(async () => {
    [model, port] = await Promise.all([startModel(), freePort()]);
    const irc = {
      host: "127.0.0.1",
      port,
      tls: false,
      nick: "pulse",
      channels: ["#team"],
      allowFrom: ["Ann!~ann@127.0.0.1"],
    };
    home = await Home.create(model.config, { channels: { irc } });
    const settings = [
      "[Global]",
      "Name = irc.test",
      "Info = test",
      "Listen = 127.0.0.1",
      `Ports = ${port}`,
      "MotdPhrase = hello",
    ];
    const limits = [
      "[Limits]",
      "MaxConnectionsIP = 0",
      "MaxPenaltyTime = 0",
      "[Options]",
      "DNS = no",
      "Ident = no",
      "PAM = no",
    ];
    writeFiles(home.root, { "ngircd.conf": [...settings, ...limits, ""].join("\n") });
    await startServer();
    await home.start();
    [ann, operator] = await Promise.all([join("ann"), home.connect()]);
    await vi.waitUntil(() => /353 .*pulse|:pulse!\S+ JOIN/.test(ann.lines.join("\n")), 20_000);
  });
  afterAll(async () => {
    await home.dispose();
    server.kill();
    model.close();
  });

  it("answers in private, and in a channel when it is named", async () => {
    ann.write("PRIVMSG #team :talking among ourselves");
    ann.write("PRIVMSG pulse :hello");
    await expect.poll(ann.heard).toEqual(["ann :you said: hello"]);
    ann.write("PRIVMSG #team :Pulse: news?");
    await expect.poll(() => ann.heard().slice(1)).toEqual(["#team :you said: [From ann (ann!~ann@127.0.0.1)] news?"]);
  });

  it("gives someone with another user name a pairing code", async () => {
    const other = await join("ann2", "other");
    other.write("PRIVMSG pulse :hello");
    await expect.poll(() => other.heard()[0]).toContain("Pairing code");
  });

  it("lets no text become a command, and no line outgrow the protocol", async () => {
    const before = ann.heard().length;
    await home.toolText("message", {
      target: "ann",
      message: `a\r\nQUIT :bye\n\u0001VERSION\u0001\n${"漢".repeat(300)}`,
    });
    await expect
      .poll(() => ann.heard().slice(before).join("").replaceAll("ann :", ""))
      .toBe(`aQUIT :byeVERSION${"漢".repeat(300)}`);
    for (const target of ["ann\r\nQUIT", "nobody"]) {
      expect(JSON.parse(await home.toolText("message", { target, message: "hi" })).status).toBe("failed");
    }
    expect(await account()).toMatchObject({ state: "connected", restarts: 0 });
  });

  it("holds a message while the server is away, and comes back by itself", async () => {
    server.kill();
    await once(server, "exit");
    await expect.poll(async () => (await account()).connected).toBe(false);
    expect(JSON.parse(await home.toolText("message", { target: "#team", message: "held" })).status).toBe("queued");
    await startServer();
    await expect.poll(async () => (await account()).state).toBe("connected");
    await expect
      .poll(async () => (await operator.call("channels.status")).queue)
      .toMatchObject({ outbound: 0, undelivered: 2 });
  });
});
