import type { Awaitable, Fields } from "../../core/values.ts";
import { asOptionalObjectRecord } from "../values/records.ts";
import { normalizeOptionalString } from "../values/strings.ts";
import { withTimeout } from "../values/waiting.ts";
import { DEFAULT_ACCOUNT_ID } from "./account-id.ts";

export interface ChannelStatusIssue {
  channel: string;
  accountId: string;
  kind: string;
  message: string;
  fix?: string;
}

const nullable = (source: Fields | null | undefined, ...keys: string[]): Fields =>
  Object.fromEntries(keys.map((key) => [key, source?.[key] ?? null]));

const runState = (source?: Fields | null): Fields => ({
  running: source?.running ?? false,
  ...nullable(source, "lastStartAt", "lastStopAt", "lastError"),
});

const probeState = (snapshot: Fields): Fields => ({ probe: snapshot.probe, ...nullable(snapshot, "lastProbeAt") });

export const createDefaultChannelRuntimeState = (accountId: string, extra?: Fields): Fields => ({
  accountId,
  ...runState(),
  ...extra,
});

export const buildBaseChannelStatusSummary = (snapshot: Fields, extra?: Fields): Fields => ({
  configured: snapshot.configured ?? false,
  ...extra,
  ...runState(snapshot),
});

export const buildProbeChannelStatusSummary = (snapshot: Fields, extra?: Fields): Fields => ({
  ...buildBaseChannelStatusSummary(snapshot, extra),
  ...probeState(snapshot),
});

export const buildWebhookChannelStatusSummary = (snapshot: Fields, extra?: Fields): Fields =>
  buildBaseChannelStatusSummary(snapshot, { mode: snapshot.mode ?? "webhook", ...extra });

export const buildTokenChannelStatusSummary = (snapshot: Fields, { includeMode = true } = {}): Fields =>
  buildProbeChannelStatusSummary(snapshot, {
    tokenSource: snapshot.tokenSource ?? "none",
    ...(includeMode && nullable(snapshot, "mode")),
  });

export const buildTrafficStatusSummary = (snapshot?: Fields | null): Fields =>
  nullable(snapshot, "lastInboundAt", "lastOutboundAt");

interface Observed {
  runtime?: Fields | null;
  probe?: unknown;
}

const CONNECTION_FIELDS = ["linked", "connected", "lifecycle", "lastConnectedAt", "lastDisconnect", "lastEventAt"];

export function buildRuntimeAccountStatusSnapshot({ runtime, probe }: Observed, extra?: Fields): Fields {
  const connection = Object.entries(runtime ?? {}).filter(([key]) => CONNECTION_FIELDS.includes(key));
  return { ...runState(runtime), probe, ...Object.fromEntries(connection), ...extra };
}

export function buildBaseAccountStatusSnapshot(observed: Observed & { account: Fields }, extra?: Fields): Fields {
  const { accountId, name, enabled, configured } = observed.account;
  const rest = { ...buildTrafficStatusSummary(observed.runtime), ...extra };
  return { accountId, name, enabled, configured, ...buildRuntimeAccountStatusSnapshot(observed, rest) };
}

export const buildComputedAccountStatusSnapshot = (observed: Observed & Fields, extra?: Fields): Fields =>
  buildBaseAccountStatusSnapshot({ ...observed, account: observed }, extra);

type Described = Fields & { extra?: Fields };

const snapshotOf = ({ runtime, probe }: Observed, account: Described): Fields =>
  buildBaseAccountStatusSnapshot({ runtime, probe, account }, account.extra);

/** A channel's `status`, given a function that describes one account. */
export function createComputedAccountStatusAdapter<Input extends Observed>({
  resolveAccountSnapshot,
  ...adapter
}: Fields & { resolveAccountSnapshot(input: Input): Described }): Fields {
  return { ...adapter, buildAccountSnapshot: (input: Input) => snapshotOf(input, resolveAccountSnapshot(input)) };
}

export function createAsyncComputedAccountStatusAdapter<Input extends Observed>({
  resolveAccountSnapshot,
  ...adapter
}: Fields & { resolveAccountSnapshot(input: Input): Awaitable<Described> }): Fields {
  const buildAccountSnapshot = async (input: Input): Promise<Fields> =>
    snapshotOf(input, await resolveAccountSnapshot(input));
  return { ...adapter, buildAccountSnapshot };
}

interface AccountDescription {
  account: { accountId?: string | null; name?: string; enabled?: boolean };
  configured?: boolean;
  extra?: Fields;
}

export const describeAccountSnapshot = ({ account, configured, extra }: AccountDescription): Fields => ({
  accountId: account.accountId ?? DEFAULT_ACCOUNT_ID,
  name: normalizeOptionalString(account.name),
  enabled: account.enabled !== false,
  configured,
  ...extra,
});

export const describeWebhookAccountSnapshot = (description: AccountDescription & { mode?: string }): Fields =>
  describeAccountSnapshot({ ...description, extra: { mode: description.mode ?? "webhook", ...description.extra } });

// Patches for `setStatus`.
export const createConnectedChannelStatusPatch = (at = Date.now()): Fields => ({
  connected: true,
  lastConnectedAt: at,
  lastEventAt: at,
});

export const channelReadyPatch = (extra?: Fields): Fields => ({
  running: true,
  connected: true,
  lifecycle: "ready",
  lastConnectedAt: Date.now(),
  lastError: null,
  terminalDisconnect: undefined,
  ...extra,
});

export const channelBlockedPatch = (lastError: string, extra?: Fields): Fields => ({
  lifecycle: "blocked",
  terminalDisconnect: true,
  lastError,
  ...extra,
});

export const channelStoppedPatch = (extra?: Fields): Fields => ({
  running: false,
  connected: false,
  lifecycle: "stopped",
  ...extra,
});

export const collectStatusIssuesFromLastError = (
  channel: string,
  accounts: { accountId: string; lastError?: unknown }[],
): ChannelStatusIssue[] =>
  accounts.flatMap(({ accountId, lastError }) => {
    const error = normalizeOptionalString(lastError);
    return error ? [{ channel, accountId, kind: "runtime", message: `Channel error: ${error}` }] : [];
  });

export function collectIssuesForEnabledAccounts<Account extends Fields>(options: {
  accounts: Fields[];
  readAccount(snapshot: Fields): Account | null;
  collectIssues(found: { account: Account; accountId: string; issues: ChannelStatusIssue[] }): void;
}): ChannelStatusIssue[] {
  const issues: ChannelStatusIssue[] = [];
  for (const account of options.accounts.map((snapshot) => options.readAccount(snapshot))) {
    if (!account || account.enabled === false) continue;
    options.collectIssues({
      account,
      accountId: normalizeOptionalString(account.accountId) ?? DEFAULT_ACCOUNT_ID,
      issues,
    });
  }
  return issues;
}

export function readStatusIssueFields(snapshot: unknown, keys: readonly string[]): Fields | null {
  const fields = asOptionalObjectRecord(snapshot);
  return fields ? Object.fromEntries(keys.map((key) => [key, fields[key]])) : null;
}

export const standardNotConfiguredIssue = (issue: Omit<ChannelStatusIssue, "kind">): ChannelStatusIssue => ({
  ...issue,
  kind: "auth",
});

export const standardDmPolicyOpenIssue = (
  place: Record<"channel" | "accountId" | "channelLabel" | "configPath", string>,
): ChannelStatusIssue => ({
  channel: place.channel,
  accountId: place.accountId,
  kind: "config",
  message: `Anyone on ${place.channelLabel} can write to the assistant.`,
  fix: `To limit that, set ${place.configPath}.dmPolicy to "pairing" or "allowlist".`,
});

/** Runs a check of a connection within a time limit, and adds how long it took. */
export async function runChannelProbe(
  timeoutMs: number | undefined,
  run: (clock: { startedAt: number; elapsedMs(): number }) => Promise<Fields>,
  onError?: (error: unknown) => Fields,
): Promise<Fields> {
  const startedAt = Date.now();
  const elapsedMs = (): number => Date.now() - startedAt;
  const result = await withTimeout(run({ startedAt, elapsedMs }), timeoutMs ?? 0, "The probe").catch(onError);
  return { ...result, elapsedMs: result.elapsedMs ?? elapsedMs() };
}

export const createTransportActivityStatusPatch = (at = Date.now()): Fields => ({ lastTransportActivityAt: at });
