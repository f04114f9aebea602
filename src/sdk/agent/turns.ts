import { Problem } from "../../core/errors.ts";
import { currentLink } from "../../dialects/link.ts";
import type { EmbeddedRunParams, EmbeddedRunResult } from "../../dialects/openclaw/runtime/agent.ts";
import { thinkingDefault } from "../../models/settings.ts";
import { runEmbeddedAgent } from "./members.ts";

type IngressCommand = Pick<
  EmbeddedRunParams,
  "agentId" | "sessionKey" | "sessionId" | "images" | "extraSystemPrompt" | "abortSignal"
> & { message: string; thinking?: string; deliver?: boolean };

/** A turn on behalf of someone outside. It has a guest's rights, whatever the caller claims. */
export async function agentCommandFromIngress(command: IngressCommand): Promise<EmbeddedRunResult> {
  const { message: prompt, thinking: thinkLevel, deliver } = command;
  if (deliver) {
    throw new Problem("UNSUPPORTED", "agentCommandFromIngress does not deliver its answer", {
      fix: "Send the payloads that it returns, or use api.runtime.subagent.run with deliver.",
    });
  }
  const { agentId, sessionKey, sessionId, images, extraSystemPrompt, abortSignal } = command;
  return runEmbeddedAgent({
    prompt,
    thinkLevel,
    agentId,
    sessionKey,
    sessionId,
    images,
    extraSystemPrompt,
    abortSignal,
  });
}

/** The agent's level, or else the one that the model's provider advises. */
export async function resolveThinkingDefaultWithRuntimeCatalog(of: {
  provider: string;
  model: string;
  agentId?: string;
}): Promise<string> {
  const { config, host } = currentLink();
  const configured = thinkingDefault(config(), of.agentId);
  return configured ?? (await host.models.describe(`${of.provider}/${of.model}`, of.agentId))?.defaultThinking ?? "off";
}
