import { randomId } from "../../core/values.ts";
import { type MirroredStore, mirroredStore } from "../host/mirrored-store.ts";
import { setNewest } from "../values/recent.ts";

// What a channel keeps of the approval prompts that it has drawn, to know a press or a reaction for an answer.

const MOST_PROMPTS = 1024;

export function createApprovalReactionTargetStore<Target>(options: {
  namespace: string;
  maxEntries: number;
  defaultTtlMs: number;
  openStore?: Parameters<typeof mirroredStore>[0]["openStore"];
  logPersistentError?(error: unknown): void;
}): MirroredStore<Target> {
  return mirroredStore({ ...options, ttlMs: options.defaultTtlMs, logError: options.logPersistentError });
}

export function createNativeApprovalControlRegistry<Binding extends { token: string; expiresAtMs: number }>() {
  const bindings = new Map<string, Binding>();
  const settling = new Set<string>();
  const get = (token: string): Binding | null => {
    const binding = bindings.get(token);
    return binding && binding.expiresAtMs > Date.now() ? binding : null;
  };
  return {
    get,
    createToken: (): string => randomId(),
    register(binding: Binding): boolean {
      setNewest(bindings, binding.token, binding, MOST_PROMPTS);
      return get(binding.token) !== null;
    },
    unregister(tokens: string[]): void {
      for (const token of tokens) bindings.delete(token);
    },
    /** Lets one press answer a prompt. After a failure another may try. */
    async settle<Result>(
      token: string,
      answer: (binding: Binding) => Promise<Result>,
    ): Promise<{ kind: string; binding?: Binding; result?: Result }> {
      const binding = get(token);
      if (!binding) return { kind: "missing" };
      if (settling.has(token)) return { kind: "in-flight" };
      settling.add(token);
      const result = await answer(binding).finally(() => settling.delete(token));
      bindings.delete(token);
      return { kind: "settled", binding, result };
    },
  };
}

export function parseExecApprovalCommandText(text: string): { approvalId: string; decision: string } | null {
  const [, approvalId, word] =
    /^\/?approve(?:@\S+)?\s+([a-z\d][\w.:-]*)\s+(allow-once|allow-always|always|deny)\b/i.exec(text.trim()) ?? [];
  return approvalId && word ? { approvalId, decision: word.toLowerCase().replace(/^always$/, "allow-always") } : null;
}
