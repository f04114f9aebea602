export {
  readNonNegativeIntegerParam,
  readNumberParam,
  readPositiveIntegerParam,
  readStringArrayParam,
  readStringOrNumberParam,
  readStringParam,
} from "../tools/params.ts";
