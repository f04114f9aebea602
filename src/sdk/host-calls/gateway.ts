import { Problem } from "../../core/errors.ts";
import type { Fields } from "../../core/values.ts";
import { currentLink } from "../../dialects/link.ts";
import type { GatewayClient } from "../../gateway/client.ts";

/** For a plugin's CLI commands: a connection to the gateway that runs on this state folder, as the operator. */
export async function connectToGateway(): Promise<GatewayClient> {
  const link = currentLink();
  if (link.plugin.permissions) {
    throw new Problem(
      "REFUSED",
      `Plugin "${link.plugin.id}" is restricted, and no permission lets it act as the operator.`,
    );
  }
  const { GatewayClient } = await import("../../gateway/client.ts");
  const gateway = await GatewayClient.connect(link.paths);
  if (gateway) return gateway;
  throw new Problem("UNREACHABLE", `No gateway is running on ${link.paths.stateDir}`, {
    fix: 'Start one with "pulseclaw start".',
  });
}

/** Calls one method of the running gateway. */
export async function callGateway<Answer = unknown>(method: string, params?: Fields): Promise<Answer> {
  const gateway = await connectToGateway();
  return gateway.call<Answer>(method, params).finally(() => gateway.close());
}

/** Sends an event to the gateway's WebSocket clients. */
export const broadcast = (event: string, payload: unknown): Promise<void> =>
  currentLink().host.gateway.broadcast(event, payload);
