import fc from "fast-check";
import { expect, it } from "vitest";
import { BOT } from "../../test/channels/mock-telegram.ts";
import { holds, textOf } from "../../test/support/fuzz.ts";
import { messageIn } from "./updates.ts";

const ann = { id: 7, is_bot: false, first_name: "Ann" };
const group = { id: -9, type: "supergroup", title: "Team" };
const bare = { message_id: 1, date: 1, from: ann, chat: group };
const read = (fields) => messageIn({ me: BOT }, { update_id: 1, message: { ...bare, ...fields } });

const texts = textOf("/stop", "@PulseBot", "@pulsebot", "@OtherBot", "_", ",", " ", "\n", "\r", "\u2028", "$1", "😀");
const origins = fc.oneof(
  texts.map((first_name) => ({ type: "user", sender_user: { ...ann, first_name } })),
  texts.map((sender_user_name) => ({ type: "hidden_user", sender_user_name })),
  fc.constantFrom({ type: "chat", sender_chat: group }, { type: "channel", chat: group }, { type: "yet_to_come" }),
);

// Polling goes on only once an update has been taken, so one that throws would hold up all that follow.
it("any mix of a message's optional fields is read, or passed over", () => {
  const fields = {
    text: texts,
    caption: texts,
    forward_origin: origins,
    entities: fc.array(fc.record({ type: fc.constantFrom("mention", "bold"), offset: fc.nat(40), length: fc.nat(9) })),
    photo: fc.constantFrom([], [{ file_id: "a" }]),
    sticker: fc.constantFrom({}, { emoji: "😀" }),
    reply_to_message: fc.constantFrom(bare, { ...bare, from: undefined }, { ...bare, forum_topic_created: {} }),
    from: fc.constantFrom(undefined, BOT, ann),
  };
  holds(fc.record(fields, { requiredKeys: [] }), (given) => {
    const message = read(given);
    if (!message) return;
    expect(message).toMatchObject({ senderId: 7, chatId: -9, chatType: "group", messageId: 1 });
    expect(message.text || message.loadFiles).toBeTruthy();
  });
});

it("a message loses nothing but the bot's name at its start", () => {
  holds(texts, (rest) => {
    expect(read({ text: `a${rest}` }).text).toBe(`a${rest}`);
    expect(read({ text: `@PulseBot, a${rest}` }).text).toBe(`a${rest}`);
    expect(read({ text: `/go@PulseBot ${rest}` })).toMatchObject({ text: `/go ${rest}`, wasMentioned: true });
    expect(read({ text: `/go@PulseBot2 ${rest}` })).toBeUndefined();
  });
});

it("every line of a forwarded message is quoted, whatever its author is called", () => {
  holds(origins, texts, (forward_origin, text) => {
    const [heading, ...lines] = read({ forward_origin, text: `/stop${text}` }).text.split(/[\r\n]/);
    expect(heading).toMatch(/^\[Forwarded from .*\]$/s);
    expect(lines.filter((line) => !line.startsWith("> "))).toEqual([]);
  });
});
