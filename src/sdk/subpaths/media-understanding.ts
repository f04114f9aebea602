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
