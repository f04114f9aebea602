export { buildModelsProviderData } from "../channels/command-list.ts";
