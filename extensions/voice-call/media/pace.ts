import { FRAME_MS } from "./audio.ts";

/** The carrier is kept this far ahead, so that a late timer or packet is not heard as a gap. */
export const LEAD_MS = 60;

/**
 * Sends frames at the speed at which they play. Each is due at a fixed time from the start, so lateness never adds up.
 * Resolves when the last has played, or to `false` when the signal stops it.
 */
export function pace(frames: Iterator<Buffer>, send: (frame: Buffer) => void, signal: AbortSignal): Promise<boolean> {
  return new Promise((resolve) => {
    let dueAt = performance.now() - LEAD_MS;
    let timer: NodeJS.Timeout | undefined;
    function finish(): void {
      clearTimeout(timer);
      signal.removeEventListener("abort", finish);
      resolve(!signal.aborted);
    }
    function sendDue(): void {
      for (; dueAt <= performance.now() + 1; dueAt += FRAME_MS) {
        const { done, value } = frames.next();
        if (done) {
          timer = setTimeout(finish, LEAD_MS);
          return;
        }
        send(value);
      }
      timer = setTimeout(sendDue, dueAt - performance.now());
    }
    if (signal.aborted) return finish();
    signal.addEventListener("abort", finish);
    sendDue();
  });
}
