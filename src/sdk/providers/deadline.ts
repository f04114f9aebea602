import { Problem } from "../../core/errors.ts";

interface Deadline {
  label: string;
  deadlineAtMs?: number;
}

/** One time limit for several requests. */
export const createProviderOperationDeadline = ({
  label,
  timeoutMs,
}: {
  label: string;
  timeoutMs?: number;
}): Deadline => ({
  label,
  deadlineAtMs: timeoutMs && timeoutMs > 0 ? Date.now() + timeoutMs : undefined,
});

/** How long the next request may take. Throws when the time is up. */
export function resolveProviderOperationTimeoutMs({
  deadline,
  defaultTimeoutMs,
}: {
  deadline: Deadline;
  defaultTimeoutMs: number;
}): number {
  const leftMs = (deadline.deadlineAtMs ?? Number.POSITIVE_INFINITY) - Date.now();
  if (leftMs <= 0) throw new Problem("TIMED_OUT", `${deadline.label} timed out.`);
  return Math.min(defaultTimeoutMs, leftMs);
}

export const createProviderOperationTimeoutResolver =
  (limits: Parameters<typeof resolveProviderOperationTimeoutMs>[0]) => (): number =>
    resolveProviderOperationTimeoutMs(limits);
