export { mergePairLoopGuardConfig } from "../ingress/floods.ts";
