export { createInboundDebouncer, resolveInboundDebounceMs } from "../channels/debounce.ts";
