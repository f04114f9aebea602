import { listOf } from "../../../core/values.ts";
import { gatewayToken } from "../../../gateway/token.ts";
import type { Host } from "../../../host/host.ts";
import type { SentRoute } from "../rpc/crossing.ts";

const POLICY = "content-security-policy";
const SANDBOX = "sandbox allow-scripts allow-forms allow-popups allow-modals allow-downloads";

export const confineRoute = (host: Host, route: SentRoute): SentRoute =>
  withForeignPages(withoutGatewayToken(host, route));

/** With the token that a client sends, a restricted plugin would be the operator. */
function withoutGatewayToken({ paths, config }: Host, route: SentRoute): SentRoute {
  return {
    ...route,
    handle(exchange) {
      const token = gatewayToken(paths, config.current);
      const head = JSON.parse(JSON.stringify(exchange.head), (_key, value: unknown) =>
        typeof value === "string" ? value.replaceAll(token, "[redacted]") : value,
      );
      return route.handle({ ...exchange, head });
    },
  };
}

/** On the gateway's own origin, a restricted plugin's page could read the dashboard's sign-in. This gives it none. */
function withForeignPages(route: SentRoute): SentRoute {
  return {
    ...route,
    handle(exchange) {
      let hasHead = false;
      const writeHead: typeof exchange.writeHead = (status, message, headers) => {
        const fields = Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
        exchange.writeHead(status, message, { ...fields, [POLICY]: [SANDBOX, ...listOf(fields[POLICY])].join(", ") });
        hasHead = true;
      };
      const afterHead =
        <Chunk, Result>(send: (chunk: Chunk) => Result) =>
        (chunk: Chunk): Result => {
          if (!hasHead) writeHead(200, "OK", {});
          return send(chunk);
        };
      return route.handle({
        ...exchange,
        writeHead,
        write: afterHead(exchange.write),
        end: afterHead(exchange.end) as typeof exchange.end,
      });
    },
  };
}
