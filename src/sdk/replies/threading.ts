import type { Config } from "../../config/setting.ts";
import { normalizeOptionalString } from "../values/strings.ts";
import { isSingleUseReplyToMode } from "./payloads.ts";

/** Says which message each part of an answer is attached to. `use` counts the part, and `peek` does not. */
export function createReplyReferencePlanner(plan: {
  replyToMode: string;
  existingId?: string;
  startId?: string;
  allowReference?: boolean;
  hasReplied?: boolean;
}) {
  let { hasReplied = false } = plan;
  const id = normalizeOptionalString(plan.existingId) ?? normalizeOptionalString(plan.startId);
  const isOff = plan.allowReference === false || plan.replyToMode === "off";
  const peek = (): string | undefined =>
    isOff || (hasReplied && isSingleUseReplyToMode(plan.replyToMode)) ? undefined : id;
  return {
    peek,
    use(): string | undefined {
      const used = peek();
      hasReplied ||= used !== undefined;
      return used;
    },
    markSent(): void {
      hasReplied = true;
    },
    hasReplied: (): boolean => hasReplied,
  };
}

export const createScopedAccountReplyToModeResolver =
  <Account>(mode: {
    resolveAccount(cfg: Config, accountId?: string | null): Account;
    resolveReplyToMode(account: Account, chatType?: string | null): string | null | undefined;
    fallback?: string;
  }) =>
  ({ cfg, accountId, chatType }: { cfg: Config; accountId?: string | null; chatType?: string | null }): string =>
    mode.resolveReplyToMode(mode.resolveAccount(cfg, accountId), chatType) ?? mode.fallback ?? "off";
