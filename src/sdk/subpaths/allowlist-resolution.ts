export { mapAllowlistResolutionInputs } from "../access/allow-lists.ts";
