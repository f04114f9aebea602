export type { Config as OpenClawConfig } from "../../config/setting.ts";
