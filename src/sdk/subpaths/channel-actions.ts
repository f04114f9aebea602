export {
  createActionGate,
  createUnionActionGate,
  listTokenSourcedAccounts,
  readReactionParams,
  resolveReactionMessageId,
} from "../tools/actions.ts";
export { jsonResult, ToolAuthorizationError } from "../tools/params.ts";
export {
  createMessageToolButtonsSchema,
  createMessageToolCardSchema,
  optionalNonNegativeIntegerSchema,
  optionalPositiveIntegerSchema,
  optionalStringEnum,
  stringEnum,
} from "../tools/schemas.ts";
export { withNormalizedTimestamp } from "../values/times.ts";
export * from "./param-readers.ts";
