export { buildHostedOutboundMediaResponseHeaders, createHostedOutboundMediaStore } from "../files/hosted-media.ts";
export { loadOutboundMediaFromUrl } from "../files/media.ts";
