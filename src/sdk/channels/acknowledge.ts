export interface AckReactionGateParams {
  scope: string | undefined;
  isDirect: boolean;
  isGroup: boolean;
  isMentionableGroup: boolean;
  requireMention: boolean;
  canDetectMention: boolean;
  effectiveWasMentioned: boolean;
  shouldBypassMention?: boolean;
}

/** Whether `messages.ackReactionScope` covers a message. */
export function shouldAckReaction({ scope = "group-mentions", ...message }: AckReactionGateParams): boolean {
  if (scope === "direct") return message.isDirect;
  if (scope === "group-all") return message.isGroup;
  if (scope !== "group-mentions") return scope === "all";
  const isGated = message.isMentionableGroup && message.requireMention && message.canDetectMention;
  return isGated && (message.effectiveWasMentioned || message.shouldBypassMention === true);
}

export function removeAckReactionAfterReply(params: {
  removeAfterReply: boolean;
  ackReactionPromise: Promise<boolean> | null;
  ackReactionValue: string | null;
  remove(): Promise<unknown>;
  onError?(error: unknown): void;
}): void {
  if (!params.removeAfterReply || !params.ackReactionValue) return;
  params.ackReactionPromise
    ?.then((wasSet) => wasSet && params.remove())
    .catch((error: unknown) => params.onError?.(error));
}

export interface AckReactionHandle {
  /** Whether the reaction was set. */
  ackReactionPromise: Promise<boolean>;
  ackReactionValue: string;
  remove(): Promise<unknown>;
}

/** Sets the reaction without waiting for the platform. A blank one means none. */
export function createAckReactionHandle(params: {
  ackReactionValue: string;
  send(): Promise<unknown>;
  remove(): Promise<unknown>;
  onSendError?(error: unknown): void;
}): AckReactionHandle | null {
  const ackReactionValue = params.ackReactionValue.trim();
  async function trySend(): Promise<boolean> {
    try {
      await params.send();
      return true;
    } catch (error) {
      params.onSendError?.(error);
      return false;
    }
  }
  return ackReactionValue ? { ackReactionValue, ackReactionPromise: trySend(), remove: params.remove } : null;
}

export function removeAckReactionHandleAfterReply(params: {
  removeAfterReply: boolean;
  ackReaction?: AckReactionHandle | null;
  onError?(error: unknown): void;
}): void {
  if (params.ackReaction) removeAckReactionAfterReply({ ...params, ...params.ackReaction });
}
