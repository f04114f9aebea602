export { buildProviderToolCompatFamilyHooks } from "../providers/families.ts";
