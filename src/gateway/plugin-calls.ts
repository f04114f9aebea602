import type { Asker } from "../host/plugin-calls.ts";

export async function broadcast({ host }: Asker, event: string, payload: unknown): Promise<void> {
  host.activity.emit("broadcast", event, payload);
}
