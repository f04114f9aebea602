export { getAgentScopedMediaLocalRoots } from "../files/media.ts";
