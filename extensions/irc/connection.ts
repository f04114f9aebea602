import { Client, type PrivateMessage } from "irc-framework";
import { warnOfUnreadSettings } from "openclaw/plugin-sdk/channel-accounts";
import type {
  ChannelGatewayContext,
  ChannelOutboundContext,
  ReceivedMessage,
} from "openclaw/plugin-sdk/channel-contract";
import { KeyedAsyncQueue } from "openclaw/plugin-sdk/keyed-async-queue";
import { escapeRegExp } from "openclaw/plugin-sdk/text-utility-runtime";
import type { IrcAccount } from "./account.ts";

/** Servers drop a client that runs far ahead of them, so this many lines are sent and then confirmed. */
const LINES_AT_ONCE = 4;
// biome-ignore lint/suspicious/noControlCharactersInRegex: IRC marks up its colours with one.
const COLOURS = /\x03\d{0,2}(?:,\d{1,2})?/g;

type Say = (target: string, lines: string[]) => Promise<void>;

const connections = new Map<string, Say>();
const turns = new KeyedAsyncQueue();

/** Control characters would make a line a CTCP request, or end it and start a command. */
const printable = (line: string): string =>
  line
    .replaceAll(COLOURS, "")
    .replaceAll("\t", "  ")
    .replaceAll(/\p{Cc}/gu, "");

export async function sendText({ accountId, to, text }: ChannelOutboundContext): Promise<void> {
  const id = accountId ?? "default";
  // A sender's id is nick!user@host, and the name of a channel may hold a "!" of its own.
  const target = to.replace(/^([^#&+!]+)!.*/s, "$1");
  if (!/^[^\s\p{Cc},:$][^\s\p{Cc},]*$/u.test(target))
    throw Object.assign(new Error(`${JSON.stringify(to)} is not a nick or a channel`), { status: 400 });
  const lines = text
    .split(/\r\n?|\n/)
    .map(printable)
    .filter((line) => line.trim());
  await turns.enqueue(id, async () => {
    const say = connections.get(id);
    if (!say) throw new Error("not connected to the IRC server");
    for (let start = 0; start < lines.length; start += LINES_AT_ONCE)
      await say(target, lines.slice(start, start + LINES_AT_ONCE));
  });
}

/** Resolves when told to stop, and rejects when the connection is lost. The gateway does the reconnecting. */
export function connect(context: ChannelGatewayContext<IrcAccount>): Promise<void> {
  const { account, accountId, abortSignal, log } = context;
  warnOfUnreadSettings("irc", context);
  const names = [...account.allowFrom, ...account.groupAllowFrom].filter(
    (entry) => entry !== "*" && !entry.includes("@"),
  );
  if (names.length > 0 && !account.dangerouslyAllowNameMatching) {
    log.warn(`Anyone can take a nick, so these admit nobody: ${names.join(", ")}. Write each as nick!user@host.`);
  }
  const client = new Client();
  // The library throws at a line that lacks a parameter, which would cost the lines that came with it.
  client.use((_, lines) =>
    lines.use((command, _message, _line, _client, next) => {
      try {
        next();
      } catch (error) {
        log.warn(`A ${command} line from the server could not be read: ${error}`);
      }
    }),
  );
  let pending: { token: string; target: string; resolve(): void; reject(error: Error): void } | undefined;
  let lastComplaint: string | undefined;
  let pings = 0;

  // IRC acknowledges nothing, but a server answers in order: a PONG with no error before it is the receipt.
  const say: Say = (target, lines) =>
    new Promise((resolve, reject) => {
      if (connections.get(accountId) !== say)
        return reject(new Error("the connection closed in the middle of a message"));
      pending = { token: `sent-${++pings}`, target, resolve, reject };
      for (const line of lines) client.say(target, line);
      client.ping(pending.token);
    });

  return new Promise((resolve, reject) => {
    client.on("registered", () => {
      for (const entry of account.channels) client.join(...(entry.split(/\s+/, 2) as [string, string?]));
      connections.set(accountId, say);
      context.setStatus({ connected: true, lastError: null });
    });
    client.on("privmsg", (event) => {
      if (!event.nick) return;
      context
        .receive(messageOf(client, account, event))
        .catch((error: Error) => log.error(`A message was not taken: ${error.message}`));
    });
    client.on("pong", ({ message }) => {
      if (message === pending?.token) pending?.resolve();
    });
    client.on("irc error", ({ error, reason = error, nick, channel }) => {
      const subject = channel ?? nick;
      lastComplaint = subject ? `${subject}: ${reason}` : reason;
      if (subject?.toLowerCase() === pending?.target.toLowerCase())
        pending?.reject(Object.assign(new Error(lastComplaint), { status: 404 }));
      // A server answers QUIT with an error too.
      if (!abortSignal.aborted) log.warn(`The server says: ${lastComplaint}`);
    });
    client.on("nick in use", () => reject(new Error(`the nick ${account.nick} is in use`)));
    client.on("nick invalid", () => reject(new Error(`the server does not accept the nick ${account.nick}`)));
    client.on("socket close", (error) => {
      if (connections.get(accountId) === say) connections.delete(accountId);
      pending?.reject(new Error("the connection closed before the server confirmed the message"));
      if (abortSignal.aborted) resolve();
      else reject(error || new Error(lastComplaint ?? "the server closed the connection"));
    });
    abortSignal.addEventListener("abort", () => client.quit());

    const { host, tls, port = tls ? 6697 : 6667, nick, username, realname, password, nickserv } = account;
    const sasl = nickserv?.password ? { account: nick, password: nickserv.password } : {};
    client.connect({
      host,
      port,
      tls,
      nick,
      username,
      password,
      gecos: realname,
      account: sasl,
      auto_reconnect: false,
      version: "Pulseclaw",
    });
  });
}

function messageOf(
  client: Client,
  account: IrcAccount,
  { nick, ident, hostname, target, message, tags }: PrivateMessage,
): ReceivedMessage {
  const isGroup = client.network.isChannelName(target);
  const text = printable(message);
  const me = escapeRegExp(client.user.nick);
  return {
    senderId: `${nick}!${ident}@${hostname}`.toLowerCase(),
    senderAliases: account.dangerouslyAllowNameMatching ? [nick] : [],
    senderName: nick,
    chatId: (isGroup ? target : nick).toLowerCase(),
    chatType: isGroup ? "group" : "direct",
    messageId: tags.msgid,
    wasMentioned: new RegExp(`(?<![\\w-])${me}(?![\\w-])`, "i").test(text),
    text: text.replace(new RegExp(`^${me}[:,]\\s*(?=\\S)`, "i"), ""),
  };
}
