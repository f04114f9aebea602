export { formatLocationText, toLocationContext } from "../ingress/labels.ts";
