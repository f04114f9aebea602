export { messageOf as coerceErrorMessage } from "../../core/errors.ts";
export {
  collectErrorGraphCandidates,
  detectErrorKind,
  extractErrorCode,
  formatErrorMessage,
  formatUncaughtError,
  PlatformMessageNotDispatchedError,
  readErrorName,
  stringifyNonErrorCause,
  toErrorObject,
  toStringifiedError,
} from "../values/errors.ts";
