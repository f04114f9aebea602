import { AssistantMessageEventStream as Stream } from "@earendil-works/pi-ai/utils/event-stream";
import type { AssistantMessage } from "../../core/messages.ts";
import type { Fields } from "../../core/values.ts";
import type { StreamEvent } from "./types.ts";

// The library's own declarations lead to those of every vendor's SDK, which are not shipped.

/** What a provider's own stream function returns, and pushes its events into. */
export interface AssistantMessageEventStream extends AsyncIterable<StreamEvent> {
  push(event: StreamEvent & Fields): void;
  end(result?: AssistantMessage): void;
  result(): Promise<AssistantMessage>;
}

export const AssistantMessageEventStream = Stream as unknown as new () => AssistantMessageEventStream;

export const createAssistantMessageEventStream = (): AssistantMessageEventStream => new AssistantMessageEventStream();
