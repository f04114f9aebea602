export {
  collectErrorGraphCandidates,
  extractErrorCode,
  formatErrorMessage,
  formatUncaughtError,
  PlatformMessageNotDispatchedError,
  readErrorName,
  toErrorObject,
  toStringifiedError,
} from "../values/errors.ts";
