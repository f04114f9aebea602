import { currentLink } from "../../dialects/link.ts";
import type { EmbeddedRunResult, IngressCommand } from "../../dialects/openclaw/runtime/agent.ts";
import { thinkingDefault } from "../../models/settings.ts";
import { fromRuntime } from "../runtime-members.ts";

/** A turn on behalf of someone outside. It has a guest's rights, whatever the caller claims. */
export const agentCommandFromIngress = (command: IngressCommand): Promise<EmbeddedRunResult> =>
  fromRuntime("agent", "runCommandFromIngress")({ ...command, senderIsOwner: false });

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
