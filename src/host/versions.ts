import packageJson from "../../package.json" with { type: "json" };

export const VERSION: string = packageJson.version;

/** The OpenClaw release that plugins are told they run on, and that their minimum versions are held against. */
export const OPENCLAW_VERSION = "2026.9.6";
