import type { ServerResponse } from "node:http";
import { withDeadline } from "../core/deadline.ts";
import { requireMethod, sendJson } from "../gateway/http.ts";
import type { Host } from "../host/host.ts";
import { sql } from "../store/database.ts";

const STORE_TIMEOUT_MS = 2000;

export function addMonitoring(host: Host): void {
  const { activity, db, scope } = host;
  let isStopping = false;
  activity.once("stopping", () => {
    isStopping = true;
  });
  const storeAnswers = (): Promise<boolean> =>
    withDeadline(db.first(sql`SELECT 1 FROM migrations LIMIT 1`), STORE_TIMEOUT_MS, () => new Error("late")).then(
      () => true,
      () => false,
    );
  const serve = (path: string, auth: "gateway" | "plugin", answer: (response: ServerResponse) => Promise<void>): void =>
    void scope.add("route", {
      path,
      auth,
      match: "exact",
      handle(request, response) {
        requireMethod(request, response, "GET", "HEAD");
        return answer(response);
      },
    });

  // It needs no token, so it names what is failing and never why.
  async function readiness(response: ServerResponse): Promise<void> {
    const failing = isStopping ? ["stopping"] : (await storeAnswers()) ? [] : ["store"];
    sendJson(response, failing.length > 0 ? 503 : 200, { ready: failing.length === 0, failing });
  }
  for (const path of ["/readyz", "/ready"]) serve(path, "plugin", readiness);
  serve("/metrics", "gateway", async (response) => {
    const text = await (await import("./metrics.ts")).metricsOf(host, await storeAnswers());
    response.writeHead(200, { "content-type": "text/plain; version=0.0.4; charset=utf-8" }).end(text);
  });
}
