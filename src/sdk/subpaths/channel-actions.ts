export { createActionGate, readReactionParams, resolveReactionMessageId } from "../tools/actions.ts";
export {
  jsonResult,
  readNonNegativeIntegerParam,
  readNumberParam,
  readPositiveIntegerParam,
  readStringArrayParam,
  readStringOrNumberParam,
  readStringParam,
  ToolAuthorizationError,
} from "../tools/params.ts";
export {
  createMessageToolButtonsSchema,
  createMessageToolCardSchema,
  optionalNonNegativeIntegerSchema,
  optionalPositiveIntegerSchema,
  optionalStringEnum,
  stringEnum,
} from "../tools/schemas.ts";
