export { pruneMapToMaxSize } from "../values/recent.ts";
