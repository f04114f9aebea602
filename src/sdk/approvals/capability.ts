import type { Config } from "../../config/setting.ts";
import type { Fields } from "../../core/values.ts";
import type { AccountPlace } from "../accounts/config-adapters.ts";
import { createLazyRuntimeModule } from "../values/lazy-modules.ts";
import { normalizeOptionalString } from "../values/strings.ts";

// A channel's description of the approval prompts that it could draw itself, which it builds as it loads. The gateway
// asks for approvals in text, so only the channel's own code reads these.

export const CHANNEL_APPROVAL_NATIVE_RUNTIME_CONTEXT_CAPABILITY = "approval.native";

type Actor = AccountPlace & { senderId?: string | null };

export const createChannelApprovalCapability = (capability: Fields): Fields => ({ ...capability });

export function splitChannelApprovalCapability(capability: Fields): Fields {
  const { delivery, nativeRuntime, render, native, describeExecApprovalSetup, describePluginApprovalSetup, ...auth } =
    capability;
  return { auth, delivery, nativeRuntime, render, native, describeExecApprovalSetup, describePluginApprovalSetup };
}

const SURFACES: Record<string, string> = { channel: "origin", dm: "approver-dm" };

export function createApproverRestrictedNativeApprovalCapability(
  channel: Fields & {
    channel: string;
    channelLabel: string;
    listAccountIds(cfg: Config): string[];
    hasApprovers(place: AccountPlace): boolean;
    isExecAuthorizedSender(actor: Actor): boolean;
    isPluginAuthorizedSender?(actor: Actor): boolean;
    isNativeDeliveryEnabled(place: AccountPlace): boolean;
    resolveNativeDeliveryMode(place: AccountPlace): string;
  },
): Fields {
  const { isExecAuthorizedSender, isPluginAuthorizedSender = isExecAuthorizedSender } = channel;
  const { resolveOriginTarget, resolveApproverDmTargets, nativeRuntime, describeExecApprovalSetup } = channel;
  const isOn = (place: AccountPlace): boolean => channel.hasApprovers(place) && channel.isNativeDeliveryEnabled(place);
  const stateOf = (isEnabled: boolean): Fields => ({ kind: isEnabled ? "enabled" : "disabled" });
  return {
    nativeRuntime,
    describeExecApprovalSetup,
    authorizeActorAction(actor: Actor & { approvalKind?: string }) {
      const authorized = (actor.approvalKind === "plugin" ? isPluginAuthorizedSender : isExecAuthorizedSender)(actor);
      return authorized
        ? { authorized }
        : { authorized, reason: `You are not an approver on ${channel.channelLabel}.` };
    },
    getActionAvailabilityState: (place: AccountPlace) => stateOf(channel.hasApprovers(place)),
    getExecInitiatingSurfaceState: (place: AccountPlace) => stateOf(isOn(place)),
    delivery: {
      hasConfiguredDmRoute: ({ cfg }: AccountPlace) =>
        channel
          .listAccountIds(cfg)
          .some(
            (accountId) =>
              isOn({ cfg, accountId }) && channel.resolveNativeDeliveryMode({ cfg, accountId }) !== "channel",
          ),
      shouldSuppressForwardingFallback: ({
        cfg,
        target,
      }: {
        cfg: Config;
        target: { channel: string; accountId?: string };
      }) => target.channel === channel.channel && channel.isNativeDeliveryEnabled({ cfg, accountId: target.accountId }),
    },
    native: {
      resolveOriginTarget,
      resolveApproverDmTargets,
      describeDeliveryCapabilities: (place: AccountPlace) => ({
        enabled: isOn(place),
        preferredSurface: SURFACES[channel.resolveNativeDeliveryMode(place)] ?? "both",
        supportsOriginSurface: Boolean(resolveOriginTarget),
        supportsApproverDmSurface: Boolean(resolveApproverDmTargets),
      }),
    },
  };
}

type Methods = Record<string, ((input: unknown) => unknown) | undefined>;

const DRAWING_STEPS = {
  presentation: ["buildPendingPayload", "buildResolvedResult", "buildExpiredResult"],
  transport: ["prepareTarget", "deliverPending", "updateEntry", "deleteEntry"],
  interactions: ["bindPending", "unbindPending", "clearPendingActions", "cancelDelivered"],
};

/** An adapter whose drawing code is loaded when a step of it runs. */
export function createLazyChannelApprovalNativeRuntimeAdapter({
  load,
  isConfigured,
  shouldHandle,
  ...adapter
}: Fields & { load(): Promise<Record<string, Methods | undefined>> }): Fields {
  const loaded = createLazyRuntimeModule(load);
  const groups = Object.entries(DRAWING_STEPS).map(([group, names]) => [
    group,
    Object.fromEntries(names.map((name) => [name, async (input: unknown) => (await loaded())[group]?.[name]?.(input)])),
  ]);
  return { ...adapter, ...Object.fromEntries(groups), availability: { isConfigured, shouldHandle } };
}

export const isChannelExecApprovalClientEnabledFromConfig = (client: {
  enabled?: unknown;
  approverCount: number;
}): boolean => client.approverCount > 0 && (client.enabled === true || client.enabled === "auto");

/** Readers of an account's `execApprovals`. */
export function createChannelExecApprovalProfile(account: {
  resolveConfig(place: AccountPlace): { enabled?: unknown; target?: string } | undefined;
  resolveApprovers(place: AccountPlace): string[];
  normalizeSenderId?(id: string): string | undefined;
}) {
  const { resolveConfig, resolveApprovers, normalizeSenderId = normalizeOptionalString } = account;
  const isApprover = (actor: Actor): boolean =>
    resolveApprovers(actor).includes(normalizeSenderId(actor.senderId ?? "") ?? "");
  return {
    isApprover,
    isAuthorizedSender: isApprover,
    isClientEnabled: (place: AccountPlace): boolean =>
      isChannelExecApprovalClientEnabledFromConfig({
        ...resolveConfig(place),
        approverCount: resolveApprovers(place).length,
      }),
    resolveTarget: (place: AccountPlace): string => resolveConfig(place)?.target ?? "dm",
  };
}
