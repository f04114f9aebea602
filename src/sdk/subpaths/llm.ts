export {
  completeSimple,
  completeSimple as complete,
  streamSimple,
  streamSimple as stream,
} from "../providers/direct.ts";
export {
  AssistantMessageEventStream,
  createAssistantMessageEventStream,
} from "../providers/event-stream.ts";
