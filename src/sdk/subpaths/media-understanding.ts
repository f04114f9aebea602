export { transcribeOpenAiCompatibleAudio } from "../capabilities/speech.ts";
export type {
  AudioTranscriptionRequest,
  ImageDescriptionRequest,
  MediaUnderstandingCapability,
  MediaUnderstandingProvider,
  MediaUnderstandingRequest,
  MediaUnderstandingResult,
  VideoDescriptionRequest,
} from "../capabilities/types.ts";
export { describeImagesWithModel, describeImageWithModel } from "../capabilities/vision.ts";
export { assertOkOrThrowProviderError as assertOkOrThrowHttpError } from "../providers/http.ts";
export {
  normalizeBaseUrl,
  postJsonRequest,
  postMultipartRequest as postTranscriptionRequest,
  requireTranscriptionText,
} from "../providers/requests.ts";
