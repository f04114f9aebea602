import { once } from "node:events";
import { createServer } from "node:net";
import fc from "fast-check";
import { expect, it, onTestFinished } from "vitest";
import { RUNS, textOf } from "../../test/support/fuzz.ts";
import { resolveAccount } from "./account.ts";
import { connect } from "./connection.ts";

/** Connects as `pulse|1` to a server that says `lines`, and gives the messages that came of them. */
async function messagesOf(lines) {
  const server = createServer((socket) => socket.resume().end(`:irc 001 pulse|1 :Hi\r\n${lines.join("\r\n")}\r\n`));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const cfg = { channels: { irc: { host: "127.0.0.1", port: server.address().port, tls: false, nick: "pulse|1" } } };
  const received = [];
  const connection = connect({
    cfg,
    account: resolveAccount(cfg),
    accountId: "default",
    abortSignal: new AbortController().signal,
    log: { warn() {}, error() {} },
    setStatus() {},
    receive: async (message) => void received.push(message),
  });
  await expect(connection).rejects.toThrow();
  return received;
}

it("a message keeps its sender and its words, and no control character", async () => {
  const texts = fc.sample(textOf("a", " ", ":", "pulse|1", "$&", "\x02", "\x0304,1", "\x01", "\t", "é"), RUNS);
  const messages = await messagesOf(texts.map((text) => `:Ann!u@H PRIVMSG #Team :<${text}>`));
  expect(messages).toMatchObject(
    texts.map((text) => ({
      senderId: "ann!u@h",
      chatId: "#team",
      text: `<${text.replaceAll("\x0304,1", "").replaceAll("\x01", "").replaceAll("\x02", "").replaceAll("\t", "  ")}>`,
    })),
  );
});

it("a malformed line does not keep the next message from arriving", async () => {
  const starts = fc.constantFrom("", "@", "@msgid=1 ", ":", ":irc ", ":ann!u@h ", "@time=x :ann!u@h ");
  const commands = fc.constantFrom("PRIVMSG", "NOTICE", "PONG", "JOIN", "KICK", "MODE", "TOPIC", "353", "401", "");
  const rests = textOf(" ", " :", " #team", " pulse|1", "\x01", "a", "@", "\0");
  const lines = fc.sample(fc.tuple(starts, commands, rests), RUNS).map((parts) => parts.join(""));
  const messages = await messagesOf(lines.flatMap((line) => [line, ":bob!u@h PRIVMSG #team :pulse|1: hello"]));
  expect(messages.filter(({ senderName }) => senderName === "bob")).toMatchObject(
    lines.map(() => ({ text: "hello", wasMentioned: true })),
  );
});
