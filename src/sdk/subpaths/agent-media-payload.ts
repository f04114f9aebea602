export { getAgentScopedMediaLocalRoots } from "../files/media.ts";
export { buildMediaPayload as buildAgentMediaPayload } from "../replies/payloads.ts";
