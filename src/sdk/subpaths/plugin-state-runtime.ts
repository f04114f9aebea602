export { createPluginStateErrorReporter } from "../host/mirrored-store.ts";
