import { callGateway, connectToGateway } from "openclaw/plugin-sdk/host-calls";
import { type Fields, Problem } from "openclaw/plugin-sdk/plugin-kit";
import { CALL_CHANGED } from "../actions.ts";
import type { PublicCall, Remark } from "../calls/call.ts";

type History = { calls: PublicCall[] };

/** A call as lines. A later state of the same call only adds to them. */
function linesOf({ direction, from, to, startedAt, transcript, endedAt, endReason }: PublicCall): Fields[] {
  return [
    { timestamp: startedAt, event: direction, text: `${from} to ${to}` },
    ...transcript.map(({ timestamp, speaker, text }) => ({ timestamp, event: speaker, text })),
    ...(endedAt ? [{ timestamp: endedAt, event: "ended", text: endReason }] : []),
  ];
}

export async function tail({ last, json }: { last: number; json?: boolean }): Promise<void> {
  const printedLines = new Map<string, number>();
  function print(call: PublicCall): void {
    const { callId } = call;
    const [lines, printed = 0] = [linesOf(call), printedLines.get(callId)];
    printedLines.set(callId, Math.max(lines.length, printed));
    for (const line of lines.slice(printed)) {
      const text = String(line.text).replace(/\p{Cc}/gu, " ");
      const time = new Date(Number(line.timestamp)).toISOString();
      console.log(json ? JSON.stringify({ callId, ...line }) : `${time} ${callId} ${line.event}: ${text}`);
    }
  }
  const gateway = await connectToGateway();
  gateway.onEvent = (event, payload) => event === CALL_CHANGED && print(payload as unknown as PublicCall);
  (await gateway.call<History>("voicecall.history", { last })).calls.forEach(print);
  await gateway.closed;
  throw new Problem("UNREACHABLE", "The gateway stopped.");
}

export async function latency(last: number): Promise<Fields> {
  const { calls } = await callGateway<History>("voicecall.history", { last });
  /** The times from the other side's remark to this speaker's. */
  function gapsBefore(speaker: Remark["speaker"]): Fields {
    const gaps = calls
      .flatMap(({ transcript }) => transcript.map((remark, at) => [transcript[at - 1], remark] as const))
      .flatMap(([before, remark]) =>
        before && before.speaker !== speaker && remark.speaker === speaker ? [remark.timestamp - before.timestamp] : [],
      )
      .sort((a, b) => a - b);
    const at = (share: number): number | undefined => gaps[Math.ceil(gaps.length * share) - 1];
    return { count: gaps.length, p50Ms: at(0.5), p90Ms: at(0.9), p99Ms: at(0.99) };
  }
  return { calls: calls.length, turnLatency: gapsBefore("bot"), listenWait: gapsBefore("user") };
}
