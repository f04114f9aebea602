export { usualOpenAIBaseUrl } from "../capabilities/openai-speech.ts";
export { fetchWithTimeout } from "../network/proxy.ts";
export * from "../providers/deadline.ts";
export * from "../providers/http.ts";
export { assertOkOrThrowProviderError as assertOkOrThrowHttpError } from "../providers/http.ts";
export * from "../providers/requests.ts";
export { postMultipartRequest as postTranscriptionRequest } from "../providers/requests.ts";
