export {
  buildModelsProviderData,
  buildModelsProviderData as buildPreparedModelsProviderData,
} from "../channels/command-list.ts";
