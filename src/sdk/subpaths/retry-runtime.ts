export {
  classifyTransientNetworkErrorCode,
  isTransientNetworkError,
  parseRetryAfterHeaderSeconds,
  resolveRetryConfig,
  retryAsync,
} from "../values/retry.ts";
