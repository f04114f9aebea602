export { buildUnresolvedTargetResults, resolveTargetsWithOptionalToken } from "../access/targets.ts";
