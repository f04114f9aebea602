import type { Awaitable } from "../../core/values.ts";
import type { ChannelAccountSnapshot } from "./contract.ts";

export function createAccountStatusSink(params: {
  accountId: string;
  setStatus(next: ChannelAccountSnapshot): void;
}): (patch: ChannelAccountSnapshot) => void {
  return (patch) => params.setStatus({ accountId: params.accountId, ...patch });
}

/** Keeps `startAccount` pending, for an account that has no connection of its own to wait on. */
export async function waitUntilAbort(signal?: AbortSignal, onAbort?: () => Awaitable<unknown>): Promise<void> {
  if (!signal?.aborted) await new Promise((resolve) => signal?.addEventListener("abort", resolve, { once: true }));
  await onAbort?.();
}

export async function runPassiveAccountLifecycle<Handle>(params: {
  abortSignal?: AbortSignal;
  start(): Promise<Handle>;
  stop?(handle: Handle): Awaitable<unknown>;
  onStop?(): Awaitable<unknown>;
}): Promise<void> {
  const handle = await params.start();
  await waitUntilAbort(params.abortSignal, () => params.stop?.(handle));
  await params.onStop?.();
}
