export { createChannelDmPolicy } from "../setup/dm-policy.ts";
