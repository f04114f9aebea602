export { recordChannelActivity } from "../ingress/turns.ts";
