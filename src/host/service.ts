import type { Awaitable } from "../core/values.ts";

/** Background work. It runs in a gateway only, never in a CLI command that merely loads plugins. */
export interface Service {
  id: string;
  /** Part of loading instead: it starts wherever the plugin is loaded, and the plugin waits for it or fails with it. */
  atLoad?: boolean;
  start(): Awaitable<void>;
  stop?(): Awaitable<void>;
}

declare module "../core/registry.ts" {
  interface Contributions {
    service: Service;
  }
}
