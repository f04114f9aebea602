import { fromRuntime } from "../runtime-members.ts";

export const textToSpeech = fromRuntime("tts", "textToSpeech");
export const textToSpeechTelephony = fromRuntime("tts", "textToSpeechTelephony");
export const listSpeechVoices = fromRuntime("tts", "listVoices");
export const generateImage = fromRuntime("imageGeneration", "generate");
export const listRuntimeImageGenerationProviders = fromRuntime("imageGeneration", "listProviders");
