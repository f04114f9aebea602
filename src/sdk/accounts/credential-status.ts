import type { Fields } from "../../core/values.ts";
import { asNonArrayRecord } from "../values/records.ts";

// An account says of each of its secrets where it came from and whether it is there, and never what it is.

const CREDENTIALS = ["token", "botToken", "appToken", "signingSecret", "userToken"];

export function projectCredentialSnapshotFields(account: unknown): Fields {
  const shown = CREDENTIALS.flatMap((name) => [`${name}Source`, `${name}Status`]);
  return Object.fromEntries(
    Object.entries(asNonArrayRecord(account)).filter(([key, value]) => shown.includes(key) && value),
  );
}

/** Whether none of these is missing, or nothing if the account says of none. */
export function resolveConfiguredFromRequiredCredentialStatuses(account: unknown, keys: string[]): boolean | undefined {
  const statuses = keys.map((key) => asNonArrayRecord(account)[key]).filter(Boolean);
  return statuses.length > 0 ? !statuses.includes("missing") : undefined;
}

/** Says which of two secrets an account that is not set up lacks. */
export const createDependentCredentialStatusIssueCollector =
  (issue: Record<"channel" | "dependencySourceKey" | "missingPrimaryMessage" | "missingDependentMessage", string>) =>
  (accounts: Fields[]): Fields[] =>
    accounts
      .filter(({ configured }) => configured === false)
      .map(({ accountId, [issue.dependencySourceKey]: source }) => ({
        ...{ channel: issue.channel, accountId, kind: "config" },
        message: source && source !== "none" ? issue.missingDependentMessage : issue.missingPrimaryMessage,
      }));
