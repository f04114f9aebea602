export { normalizePollInput } from "../tools/actions.ts";
