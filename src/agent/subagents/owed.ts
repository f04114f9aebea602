import type { Caller } from "../../core/caller.ts";
import type { Host } from "../../host/host.ts";
import { Records } from "../../store/records.ts";

/** A report that a session is waiting for. It is stored, so that the session learns of it if the gateway stops first. */
export interface OwedReport {
  label: string;
  sessionKey: string;
  parent: Caller;
  gatewayId: string;
}

/** By the id of the run. */
export const owedReports = ({ db }: Host): Records<OwedReport> => new Records(db, "subagent-reports");
