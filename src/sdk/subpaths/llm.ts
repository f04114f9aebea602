export {
  AssistantMessageEventStream,
  createAssistantMessageEventStream,
} from "@earendil-works/pi-ai/utils/event-stream";
export {
  completeSimple,
  completeSimple as complete,
  streamSimple,
  streamSimple as stream,
} from "../providers/direct.ts";
