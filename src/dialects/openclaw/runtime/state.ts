import { type ChannelIngressQueue, openChannelIngressQueue } from "../../../sdk/ingress/queue.ts";
import type { PluginLink, PluginState } from "../../link.ts";
import { type BlobStore, type BlobStoreOptions, openBlobStore } from "./blob-store.ts";
import { type KeyedStore, type KeyedStoreOptions, openKeyedStore, SyncKeyedStore } from "./keyed-store.ts";

export interface StateRuntime extends Pick<PluginState, "get" | "set"> {
  resolveStateDir(env?: NodeJS.ProcessEnv, homedir?: () => string): string;
  openKeyedStore<Value>(options: KeyedStoreOptions): KeyedStore<Value>;
  openSyncKeyedStore<Value>(options: KeyedStoreOptions): SyncKeyedStore<Value>;
  openBlobStore(options: BlobStoreOptions): BlobStore;
  openChannelIngressQueue<Payload>(options?: { accountId?: string }): ChannelIngressQueue<Payload>;
}

export function stateRuntime(link: PluginLink): StateRuntime {
  return {
    get: (key) => link.state.get(String(key)),
    set: (key, value) => link.state.set(String(key), value),
    resolveStateDir: () => link.paths.stateDir,
    openKeyedStore: (options) => openKeyedStore(link, options),
    openSyncKeyedStore: (options) => new SyncKeyedStore(link, options),
    openBlobStore: (options) => openBlobStore(link, options),
    openChannelIngressQueue: (options) => openChannelIngressQueue(link, options),
  };
}
