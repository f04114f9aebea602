import { messageOf } from "../../core/errors.ts";
import { currentLink } from "../../dialects/link.ts";
import { attachmentsOf } from "../channels/arrival.ts";
import type { MsgContext } from "../channels/contract.ts";
import { fromRuntime } from "../runtime-members.ts";

export const describeImageFile = fromRuntime("mediaUnderstanding", "describeImageFile");
export const describeImageFileWithModel = fromRuntime("mediaUnderstanding", "describeImageFileWithModel");
export const describeVideoFile = fromRuntime("mediaUnderstanding", "describeVideoFile");
export const transcribeAudioFile = fromRuntime("mediaUnderstanding", "transcribeAudioFile");
export const runMediaUnderstandingFile = fromRuntime("mediaUnderstanding", "runFile");

export const formatAudioTranscriptForAgent = (transcript: string): string => `[Voice note, transcribed]\n${transcript}`;

/** The words of a message's first voice note, which a channel looks through for a mention before it dispatches. */
export async function transcribeFirstAudio({ ctx }: { ctx: MsgContext }): Promise<string | undefined> {
  const audio = attachmentsOf(ctx).find(({ contentType }) => contentType?.startsWith("audio/"));
  if (!audio) return undefined;
  try {
    return (await transcribeAudioFile({ filePath: audio.path, mime: audio.contentType })).text;
  } catch (error) {
    currentLink().log.warn(`A voice note was not transcribed. ${messageOf(error)}`);
    return undefined;
  }
}

export interface PreflightAudio<Audio> {
  isAudio(value: Audio): boolean;
  resolve(params: { request: { ctx: MsgContext }; abortSignal?: AbortSignal }): Promise<string | undefined>;
  /** Where OpenClaw repeats a transcript to its sender, if that is switched on. Pulseclaw has no such switch. */
  send(): Promise<void>;
}

export function createChannelPreflightAudio<Audio>({
  isAudio,
}: Pick<PreflightAudio<Audio>, "isAudio">): PreflightAudio<Audio> {
  return {
    isAudio,
    resolve: async ({ request, abortSignal }) => (abortSignal?.aborted ? undefined : transcribeFirstAudio(request)),
    send: async () => {},
  };
}
