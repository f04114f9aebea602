import path from "node:path";
import * as v from "valibot";
import { approversSetting } from "../../../approvals/approvers.ts";
import type { Sender } from "../../../channels/pairing.ts";
import { visibleEntries } from "../../../core/files.ts";
import { listOf, valueAt } from "../../../core/values.ts";
import type { Plan } from "./plan.ts";
import { readJson } from "./source.ts";

const OWNERS = ["commands", "ownerAllowFrom"];
const APPROVERS = ["approvals", "approvers"];

export function planPairings(plan: Plan): void {
  const { dir, tables, config } = plan.source;
  const senders = tables.rows("channel_pairing_allow_entries").map(
    (row): Sender => ({
      channel: String(row.channel_key),
      accountId: String(row.account_id),
      senderId: String(row.entry),
    }),
  );
  let waiting = tables.count("channel_pairing_requests");
  for (const { name } of visibleEntries(path.join(dir, "credentials"))) {
    const [, stem, kind] = /^(.+)-(allowFrom|pairing)\.json$/.exec(name) ?? [];
    if (!stem) continue;
    const file = path.join(dir, "credentials", name);
    plan.skipped.add(file);
    const entries = listOf(valueAt(readJson(file), [kind === "pairing" ? "requests" : "allowFrom"]));
    const account = accountOf(stem, Object.keys(config.channels ?? {}));
    if (kind === "pairing") waiting += entries.length;
    else senders.push(...entries.map((entry) => ({ ...account, senderId: String(entry).trim() })));
  }
  const byName = new Map(senders.map((each) => [`${each.channel}:${each.senderId} (${each.accountId})`, each]));
  for (const [name, sender] of byName) {
    plan.senders.push(sender);
    plan.carry("pairing", name);
  }
  if (waiting > 0) plan.leave("pairing", `requests that wait (${waiting})`, "Their senders get a new code.");
}

/** A file is named `CHANNEL-ACCOUNT` or, for the default account, `CHANNEL`. Either part may have dashes of its own. */
function accountOf(stem: string, channels: string[]): Omit<Sender, "senderId"> {
  const [channel = stem.replace(/-default$/, "")] = channels
    .filter((id) => `${stem}-`.startsWith(`${id}-`))
    .sort((a, b) => b.length - a.length);
  return { channel, accountId: stem.slice(channel.length + 1) || "default" };
}

export function planOwners(plan: Plan): void {
  const { config } = plan.source;
  const entries = listOf(valueAt(config, OWNERS));
  const owners = entries.filter((entry) => v.is(approversSetting.schema, [entry]));
  const approvers = [...new Set([...listOf(valueAt(config, APPROVERS)), ...owners])];
  for (const entry of entries) {
    if (owners.includes(entry)) plan.carry("pairing", String(entry), "an owner, in approvals.approvers");
    else plan.leave("pairing", `the owner ${entry}`, "An owner is one person, written CHANNEL:SENDER_ID.");
  }
  if (owners.length > 0)
    plan.configChanges.push({ path: APPROVERS, value: approvers }, { path: OWNERS, value: undefined });
  if (approvers.length === 0 && config.channels) {
    plan.notes.push(
      "Nobody who writes on a channel is an owner yet, so they cannot approve commands or reach the workspace's notes. " +
        `Name yourself: pulseclaw config set approvals.approvers '["CHANNEL:SENDER_ID"]'`,
    );
  }
}
