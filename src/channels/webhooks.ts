import type { IncomingMessage, ServerResponse } from "node:http";
import { Relay, unavailable } from "../cluster/relay.ts";
import { messageOf } from "../core/errors.ts";
import { memoize } from "../core/values.ts";
import type { Route } from "../gateway/endpoints.ts";
import { covers, routeRequest } from "../gateway/router.ts";
import type { Host } from "../host/host.ts";
import { Records } from "../store/records.ts";
import { accountsOf } from "./accounts.ts";

type Webhook = Pick<Route, "path" | "match"> & { plugin: string; gateway: string };

const keyOf = ({ plugin, match, path }: Webhook): string => `${plugin} ${match} ${path}`;

/**
 * A plugin may serve a path only where its account runs. That gateway says so in the store, and the others pass it
 * the requests. The entry outlives the gateway, so that a platform is told to retry while the account moves.
 */
class Webhooks {
  readonly #host: Host;
  readonly #entries: Records<Webhook>;
  readonly #relay: Relay;
  readonly #relayed = new WeakSet<IncomingMessage>();

  constructor(host: Host) {
    this.#host = host;
    this.#entries = new Records(host.db, "webhooks");
    this.#relay = new Relay(host.cluster, (request, response) => {
      this.#relayed.add(request);
      return routeRequest(host, request, response);
    });
  }

  async publish(): Promise<void> {
    try {
      for (const webhook of this.#servedHere()) await this.#entries.set(keyOf(webhook), webhook);
    } catch (error) {
      this.#host.scope.log.warn(`The other gateways were not told of the webhooks here: ${messageOf(error)}`);
    }
  }

  /** Takes a request that no route here has answered, and says whether it was a webhook's. */
  async pass(path: string, request: IncomingMessage, response: ServerResponse): Promise<boolean> {
    const { cluster, scope } = this.#host;
    const declined = this.#servedHere().filter((webhook) => covers(webhook, path));
    if (this.#relayed.has(request) && declined.length === 0) throw unavailable(response);
    const plugins = accountsOf(this.#host).plugins();
    if (plugins.size === 0 || this.#relayed.has(request)) return false;
    const entries = await this.#entries.all().catch(() => Promise.reject(unavailable(response)));
    const [webhook] = [...entries.values()]
      .filter(
        (webhook) =>
          plugins.has(webhook.plugin) && covers(webhook, path) && !declined.map(keyOf).includes(keyOf(webhook)),
      )
      .sort((a, b) => b.path.length - a.path.length);
    if (!webhook) return false;
    if (!(await cluster.isPeer(webhook.gateway))) throw unavailable(response);
    const send = (): Promise<void> => this.#relay.send(webhook.gateway, request, response);
    // As a call, so that a stop waits for it.
    await scope.call(path, Number.POSITIVE_INFINITY, send);
    return true;
  }

  #servedHere(): Webhook[] {
    const { cluster, registry } = this.#host;
    const running = accountsOf(this.#host).plugins((health) => !health.standby);
    return registry
      .list("route")
      .filter(({ scope }) => running.has(scope.id))
      .map(({ scope, item: { path, match } }) => ({ plugin: scope.id, gateway: cluster.id, path, match }));
  }
}

export const webhooksOf = memoize((host: Host) => new Webhooks(host));

export function shareWebhooks(host: Host): Promise<void> {
  const publish = (): Promise<void> => webhooksOf(host).publish();
  accountsOf(host).onClaim = publish;
  host.scope.onClose("sharing webhooks", host.registry.onChange("route", publish));
  return publish();
}
