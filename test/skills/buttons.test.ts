import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { startMockTelegram } from "../channels/mock-telegram.ts";
import { Home, writeFiles } from "../support/home.ts";
import { startModel } from "../support/mock-model.ts";

// The approver is not in allowFrom, and so may do nothing but answer.
const [APPROVER, GUEST] = [11, 12];
let home, model, telegram;

beforeAll(async () => {
  [model, telegram] = await Promise.all([startModel(), startMockTelegram()]);
  home = await Home.create(model.config, {
    approvals: { approvers: [`telegram:${APPROVER}`] },
    channels: { telegram: { ...telegram.config, dmPolicy: "allowlist", allowFrom: [GUEST] } },
    tools: { alsoAllow: ["lobster"], exec: { allowlist: ["cat"], guestAllowlist: ["echo"] } },
  });
  writeFiles(home.workspace, { "USER.md": "Allergic to nuts." });
  await home.start();
});

afterAll(async () => {
  await home.dispose();
  for (const server of [model, telegram]) server.close();
});

const heard = (chat) =>
  expect.poll(() =>
    telegram
      .sentTo(chat)
      .map(({ text }) => text)
      .join("\n"),
  );
const use = (tool, args) => telegram.say(GUEST, `use ${tool} ${JSON.stringify(args)}`);

function press(userId, { callback_data: data }) {
  const message = telegram.message(userId, "A request");
  telegram.push({ callback_query: { id: `q${message.message_id}`, from: message.from, message, data } });
}

async function buttonsFor(words) {
  await heard(APPROVER).toContain(words);
  const [[approve, deny]] = telegram.sentTo(APPROVER).find(({ text }) => text.includes(words)).params
    .reply_markup.inline_keyboard;
  return { approve, deny };
}

it("asks before a guest runs what is listed for the owner alone, and takes Deny", async () => {
  use("exec", { command: "echo listed" });
  await heard(GUEST).toContain("tool said: listed");
  use("exec", { command: "cat ../../USER.md" });
  press(APPROVER, (await buttonsFor("USER.md")).deny);
  await heard(GUEST).toContain("did not get it (deny)");
});

it("goes on with a workflow once, and only for an approver's press", async () => {
  const log = path.join(home.workspace, "ran");
  use("lobster", { action: "run", pipeline: "echo once | tee -a ran" });
  const { approve } = await buttonsFor("tee -a ran");
  press(GUEST, approve);
  await heard(GUEST).toContain("Only an approver");
  expect(existsSync(log)).toBe(false);
  press(APPROVER, approve);
  press(APPROVER, approve);
  await heard(GUEST).toContain("finished.\nonce");
  await heard(APPROVER).toContain("No request");
  expect(readFileSync(log, "utf8")).toBe("once\n");
});

it("keeps the owner's workflow state from a guest", async () => {
  await home.invoke("lobster", { action: "run", pipeline: "echo 1234 | state.set pin" });
  use("lobster", { action: "run", pipeline: "state.get pin" });
  await heard(GUEST).toContain('"output":[null]');
});
