export { normalizeOptionalStringifiedId as stringifyRouteThreadId } from "../values/strings.ts";
