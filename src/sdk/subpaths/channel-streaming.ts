export { formatChannelProgressDraftDiffStat } from "../channels/unused-features.ts";
export { createChannelProgressDraftCompositor, createChannelProgressDraftGate } from "../drafts/progress.ts";
export {
  buildChannelProgressDraftLine,
  buildChannelProgressDraftLineForEntry,
  createChannelProgressWorkCounter,
  formatChannelProgressDraftLine,
  formatChannelProgressDraftLineForEntry,
  formatChannelProgressDraftText,
  formatPlanChecklistLines,
  isChannelProgressDraftWorkToolName,
  mergeChannelProgressDraftLine,
  normalizeChannelProgressDraftLineIdentity,
} from "../drafts/progress-lines.ts";
export * from "../drafts/settings.ts";
