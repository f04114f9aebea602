export { formatZonedTimestamp } from "../values/times.ts";
