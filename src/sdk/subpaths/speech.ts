export type {
  SpeechContext,
  SpeechProviderPlugin,
  SpeechSynthesisRequest,
  SpeechSynthesisResult,
  SpeechTelephonySynthesisRequest,
  SpeechVoiceOption,
} from "../capabilities/types.ts";
