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
