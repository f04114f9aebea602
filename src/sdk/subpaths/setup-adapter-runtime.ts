export { createEnvPatchedAccountSetupAdapter } from "../setup/adapters.ts";
