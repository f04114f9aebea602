export { createActionGate, readReactionParams } from "../tools/actions.ts";
export {
  jsonResult,
  readNonNegativeIntegerParam,
  readNumberParam,
  readPositiveIntegerParam,
  readStringArrayParam,
  readStringOrNumberParam,
  readStringParam,
  ToolAuthorizationError,
  ToolInputError,
  textResult,
} from "../tools/params.ts";
export { channelTargetSchema, channelTargetsSchema, optionalStringEnum, stringEnum } from "../tools/schemas.ts";
export { withTimeout } from "../values/waiting.ts";
