import type { Config } from "../../config/setting.ts";
import type { Fields } from "../../core/values.ts";
import type { EffectiveLists } from "../access/senders.ts";
import type { AllowFrom } from "../accounts/config-adapters.ts";
import type { CommandAuthorizers } from "../channels/command-gate.ts";
import type { ChannelIngressIdentity, IdentifierAuthentication, IngressSubject } from "./identity.ts";
import type { MentionFacts, MentionPolicy } from "./mentions.ts";

// What a channel tells of a message to have its access decided, and what it is told in return.

/** What a channel's config says of the room or server that a message came from. */
export interface IngressRoute {
  id: string;
  configured?: boolean;
  enabled?: boolean;
  allowed?: boolean;
  blockReason?: string;
  senderAllowFrom?: AllowFrom | null;
  /** Whether its senders are added to the channel's, stand in their place, or must not be empty. */
  senderPolicy?: "inherit" | "replace" | "deny-when-empty";
  senderAllowFromSource?: "effective-dm" | "effective-group";
}

export const channelIngressRoutes = (...routes: (IngressRoute | false | null | undefined)[]): IngressRoute[] =>
  routes.filter((route) => !!route);

interface IngressPolicy {
  dmPolicy?: string;
  groupPolicy?: string;
  groupAllowFromFallbackToAllowFrom?: boolean;
  minIdentifierAuthentication?: IdentifierAuthentication;
  mutableIdentifierMatching?: "enabled" | "disabled";
  activation?: Omit<MentionPolicy, "isGroup">;
}

interface CommandPolicy extends Partial<Omit<CommandAuthorizers, "authorizers">> {
  allowTextCommands?: boolean;
  hasControlCommand?: boolean;
  commandOwnerAllowFrom?: AllowFrom;
  groupOwnerAllowFrom?: "none" | "configured";
  directGroupAllowFrom?: "none" | "effective";
}

export interface IngressMessage extends IngressPolicy {
  channelId: string;
  accountId: string;
  identity: ChannelIngressIdentity;
  subject: IngressSubject;
  conversation: { kind: string };
  event?: {
    authMode?: "inbound" | "command" | "origin-subject" | "route-only" | "none";
    mayPair?: boolean;
    originSubject?: IngressSubject;
  };
  policy?: IngressPolicy;
  allowFrom?: AllowFrom | null;
  groupAllowFrom?: AllowFrom | null;
  route?: IngressRoute | IngressRoute[];
  command?: CommandPolicy | false;
  mentionFacts?: MentionFacts;
  cfg?: Config;
  accessGroups?: Fields;
  readStoreAllowFrom?(place: {
    channelId: string;
    accountId: string;
    dmPolicy: string;
  }): Promise<AllowFrom | null | undefined>;
  useDefaultPairingStore?: boolean;
}

interface Gate {
  allowed: boolean;
  reasonCode: string;
}

export interface IngressAccess {
  ingress: { admission: "dispatch" | "skip" | "drop" | "pairing-required"; decision: string; reasonCode: string };
  senderAccess: Gate & EffectiveLists & { decision: string };
  routeAccess: Gate & { reason?: string };
  commandAccess: { requested: boolean; authorized: boolean; shouldBlockControlCommand: boolean; reasonCode: string };
  activationAccess: Gate & {
    ran: boolean;
    shouldSkip: boolean;
    effectiveWasMentioned?: boolean;
    shouldBypassMention?: boolean;
  };
}
