export { buildOpenAISpeechProvider } from "../capabilities/openai-speech.ts";
export {
  createOpenAiCompatibleSpeechProvider,
  normalizeLanguageCode,
  normalizeSeed,
  requireInRange,
} from "../capabilities/speech.ts";
export type {
  SpeechContext,
  SpeechProviderPlugin,
  SpeechSynthesisRequest,
  SpeechSynthesisResult,
  SpeechTelephonySynthesisRequest,
  SpeechVoiceOption,
} from "../capabilities/types.ts";
export { assertOkOrThrowProviderError, createProviderHttpError, readResponseTextLimited } from "../providers/http.ts";
export { normalizeProviderId as normalizeSpeechProviderId } from "../providers/model-refs.ts";
export { asFiniteNumber } from "../values/numbers.ts";
export { asBoolean, asOptionalRecord as asObject } from "../values/records.ts";
export { normalizeOptionalString as trimToUndefined } from "../values/strings.ts";
