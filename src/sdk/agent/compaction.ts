import { currentLink } from "../../dialects/link.ts";

/** For a context engine's `compact`: has the gateway summarise the session's older turns. */
export async function delegateCompactionToRuntime(params: {
  sessionKey: string;
  customInstructions?: string;
}): Promise<{ ok: true; compacted: boolean }> {
  return {
    ok: true,
    compacted: await currentLink().host.agent.summarise(params.sessionKey, params.customInstructions),
  };
}

/** What a context engine must add to the prompt on the memory plugin's behalf: nothing, as the gateway has put it there. */
export const buildMemorySystemPromptAddition = (): undefined => undefined;
