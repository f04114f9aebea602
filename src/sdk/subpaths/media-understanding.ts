export type {
  AudioTranscriptionRequest,
  ImageDescriptionRequest,
  MediaUnderstandingCapability,
  MediaUnderstandingProvider,
  MediaUnderstandingRequest,
  MediaUnderstandingResult,
  VideoDescriptionRequest,
} from "../capabilities/types.ts";
