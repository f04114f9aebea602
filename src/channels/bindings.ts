import type { Caller, Conversation } from "../core/caller.ts";
import { detailsOf } from "../core/errors.ts";
import type { ApprovalDecision } from "../core/hook-events.ts";
import { randomId } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import type { Asker } from "../host/plugin-calls.ts";
import { Records } from "../store/records.ts";

/** Gives a plugin the first claim on every message of one conversation. */
export interface Binding {
  bindingId: string;
  pluginId: string;
  boundAt: number;
  summary?: string;
  detachHint?: string;
}

export type BindingRequest =
  | { status: "bound"; binding: Binding }
  | { status: "pending"; approvalId: string }
  | { status: "error"; message: string };

type Wish = Pick<Binding, "summary" | "detachHint">;

const bindingsOf = (host: Host): Records<Binding> => new Records(host.db, "conversation-bindings");

const keyOf = ({ channel, accountId, chatId, threadId }: Conversation): string =>
  JSON.stringify([channel, accountId, chatId, threadId]);

export const findBinding = (host: Host, conversation: Conversation): Promise<Binding | undefined> =>
  bindingsOf(host).get(keyOf(conversation));

export async function detachBinding({ host, scope }: Asker, conversation: Conversation): Promise<boolean> {
  if ((await findBinding(host, conversation))?.pluginId !== scope.id) return false;
  return Boolean(await bindingsOf(host).take(keyOf(conversation)));
}

/** Asks the operator or an approver. `onDecided` hears their answer, which comes after this has resolved. */
export async function requestBinding(
  { host, scope }: Asker,
  caller: Caller & { conversation: Conversation },
  wish: Wish,
  onDecided: (decision: ApprovalDecision, binding?: Binding) => Promise<void>,
): Promise<BindingRequest> {
  const { conversation } = caller;
  const [bindings, key] = [bindingsOf(host), keyOf(conversation)];
  const existing = await bindings.get(key);
  if (existing?.pluginId === scope.id) return { status: "bound", binding: existing };
  if (existing) return { status: "error", message: `This conversation is bound to plugin "${existing.pluginId}".` };

  const binding = { ...wish, bindingId: randomId(), pluginId: scope.id, boundAt: Date.now() };
  const { ask } = await import("../approvals/plugin-calls.ts");
  const title = `Let plugin "${scope.id}" answer in ${conversation.chatId} on ${conversation.channel}`;
  ask(
    { host, scope },
    { title, description: wish.summary ?? "It would get these messages instead of the assistant.", caller },
  )
    .then(async (decision) => {
      const isBound = decision.startsWith("allow") && (await bindings.add(key, { ...binding, boundAt: Date.now() }));
      await scope.run(() => onDecided(decision, isBound ? binding : undefined));
    })
    .catch((error: unknown) => scope.log.error(`A conversation could not be bound: ${detailsOf(error)}`));
  return { status: "pending", approvalId: binding.bindingId };
}
