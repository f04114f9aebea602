import { currentLink } from "../../dialects/link.ts";
import { inheritedEnvironment } from "../../exec/environment.ts";

/**
 * The variables for a program that runs on an agent's behalf, with `tools.exec.pathPrepend` on its `PATH`. Of the
 * secrets it gets those in `tools.exec.passEnv`, or with `withSecrets` all, but never one that makes it the operator.
 */
export function commandEnvironment(agentId: string, { withSecrets = false } = {}): NodeJS.ProcessEnv {
  return inheritedEnvironment(currentLink().config(), agentId, () => withSecrets);
}

/** A program's output, as text or as JSON, with the gateway's secrets blanked out. */
export function redactOutput<Output>(output: Output): Promise<Output> {
  return currentLink().host.exec.redact(output) as Promise<Output>;
}
