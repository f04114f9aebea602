export { resolveNativeCommandSessionTargets } from "../access/session-keys.ts";
export {
  hasControlCommand,
  resolveCommandAuthorizedFromAuthorizers,
  resolveControlCommandGate,
  shouldComputeCommandAuthorized,
} from "../channels/command-gate.ts";
export { maybeResolveTextAlias } from "../ingress/turns.ts";
