import { messageOf } from "../../core/errors.ts";
import { listOf } from "../../core/values.ts";
import { currentLink } from "../../dialects/link.ts";
import { fromRuntime } from "../runtime-members.ts";

export const describeImageFile = fromRuntime("mediaUnderstanding", "describeImageFile");
export const describeImageFileWithModel = fromRuntime("mediaUnderstanding", "describeImageFileWithModel");
export const describeVideoFile = fromRuntime("mediaUnderstanding", "describeVideoFile");
export const transcribeAudioFile = fromRuntime("mediaUnderstanding", "transcribeAudioFile");
export const runMediaUnderstandingFile = fromRuntime("mediaUnderstanding", "runFile");

export const formatAudioTranscriptForAgent = (transcript: string): string => `[Voice note, transcribed]\n${transcript}`;

interface MessageMedia {
  media?: { path?: string; contentType?: string }[];
  MediaPath?: string;
  MediaPaths?: string[];
  MediaType?: string;
  MediaTypes?: string[];
}

/** The words of a message's first voice note, which a channel looks through for a mention before it dispatches. */
export async function transcribeFirstAudio({ ctx }: { ctx: MessageMedia }): Promise<string | undefined> {
  const types = listOf(ctx.MediaTypes ?? ctx.MediaType);
  const files =
    ctx.media ?? listOf(ctx.MediaPaths ?? ctx.MediaPath).map((path, at) => ({ path, contentType: types[at] }));
  const audio = files.find(({ path, contentType }) => path && contentType?.startsWith("audio/"));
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
  resolve(params: { request: { ctx: MessageMedia }; abortSignal?: AbortSignal }): Promise<string | undefined>;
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
