import { openRecords } from "openclaw/plugin-sdk/records";
import type { Envelope } from "./envelope.ts";
import type { Run, StepReport } from "./run.ts";

export const KEPT_MS = 7 * 24 * 60 * 60_000;

export interface RunSummary {
  id: string;
  name: string;
  startedAt: number;
  status: "started" | "failed" | Extract<Envelope, { ok: true }>["status"];
  steps: StepReport[];
}

/** Without an envelope the run is under way. Envelopes are kept apart, so that a list of runs reads none of them. */
export async function remember({ id, name, startedAt, steps }: Run, envelope?: Envelope): Promise<void> {
  const status = envelope ? (envelope.ok ? envelope.status : "failed") : "started";
  await Promise.all([
    openRecords<RunSummary>("runs").set(id, { id, name, startedAt, status, steps }, KEPT_MS),
    envelope ? openRecords("envelopes").set(id, envelope, KEPT_MS) : openRecords("envelopes").take(id),
  ]);
}

/** Newest first. */
export async function listRuns(): Promise<RunSummary[]> {
  const entries = await openRecords<RunSummary>("runs").entries();
  return entries.map(([, summary]) => summary).sort((a, b) => b.startedAt - a.startedAt);
}

export async function findRun(id: string): Promise<(RunSummary & { result?: Envelope }) | undefined> {
  const summary = await openRecords<RunSummary>("runs").get(id);
  return summary && { ...summary, result: await openRecords<Envelope>("envelopes").get(id) };
}
