export {
  collectErrorGraphCandidates,
  extractErrorCode,
  formatErrorMessage,
  formatUncaughtError,
  PlatformMessageNotDispatchedError,
  readErrorName,
  toErrorObject,
} from "../values/errors.ts";
