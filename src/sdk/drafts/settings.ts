import { type Fields, valueAt } from "../../core/values.ts";
import { asPositiveSafeInteger } from "../values/numbers.ts";
import { asBoolean, asNonArrayRecord, asOptionalRecord } from "../values/records.ts";
import { readStringValue } from "../values/strings.ts";

// An account's `streaming` settings.

type Account = Fields | null | undefined;

const setting = (account: Account, ...path: string[]): unknown => valueAt(account, ["streaming", ...path]);

export const getChannelStreamingConfigObject = (account: Account): Fields | undefined =>
  asOptionalRecord(setting(account));

export const resolveChannelPreviewStreamMode = (account: Account, byDefault: string): string =>
  readStringValue(setting(account, "mode")) ?? byDefault;

export const resolveChannelStreamingBlockEnabled = (account?: Account): boolean | undefined =>
  asBoolean(setting(account, "block", "enabled") ?? account?.blockStreaming);

export const resolveChannelStreamingChunkMode = (account?: Account): string | undefined =>
  readStringValue(setting(account, "chunkMode") ?? account?.chunkMode);

export const resolveChannelStreamingNativeTransport = (account: Account): boolean | undefined =>
  asBoolean(setting(account, "nativeTransport"));

export const resolveChannelProgressDraftConfig = (account: Account): Fields =>
  asNonArrayRecord(setting(account, "progress"));

export const resolveChannelProgressDraftMaxLines = (account: Account, byDefault = 8): number =>
  asPositiveSafeInteger(setting(account, "progress", "maxLines")) ?? byDefault;

export const resolveChannelProgressDraftMaxLineChars = (account: Account, byDefault = 120): number =>
  asPositiveSafeInteger(setting(account, "progress", "maxLineChars")) ?? byDefault;

export const resolveChannelProgressDraftRender = (account: Account, byDefault = "text"): string =>
  readStringValue(setting(account, "progress", "render")) ?? byDefault;

/** Whether a draft lists the tools that run. */
export function resolveChannelStreamingPreviewToolProgress(
  account: Account,
  byDefault = true,
  mode = resolveChannelPreviewStreamMode(account, "partial"),
): boolean {
  const own = mode === "progress" ? asBoolean(setting(account, "progress", "toolProgress")) : undefined;
  return own ?? asBoolean(setting(account, "preview", "toolProgress")) ?? byDefault;
}

/** Whether a draft tells of the tools, so that no separate message should. */
export function resolveChannelStreamingSuppressDefaultToolProgressMessages(
  account: Account,
  draft: {
    mode?: string;
    draftStreamActive?: boolean;
    previewStreamingEnabled?: boolean;
    previewToolProgressEnabled?: boolean;
  } = {},
): boolean {
  const { mode = resolveChannelPreviewStreamMode(account, "off"), draftStreamActive } = draft;
  if (mode === "off" || draftStreamActive === false || draft.previewStreamingEnabled === false) return false;
  if (mode === "progress" || draftStreamActive) return true;
  return draft.previewToolProgressEnabled ?? resolveChannelStreamingPreviewToolProgress(account);
}

export const resolveChannelStreamingBlockCoalesce = (account: Account): Fields | undefined =>
  asOptionalRecord(setting(account, "block", "coalesce"));
