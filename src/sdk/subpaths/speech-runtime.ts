export { listSpeechVoices, textToSpeech, textToSpeechTelephony } from "../capabilities/members.ts";
