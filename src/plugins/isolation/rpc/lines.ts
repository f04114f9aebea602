import type { Readable } from "node:stream";

/** Hands on each line of a stream. A line longer than `longest` is dropped as it arrives, and `tooLong` is told. */
export function readLines(
  stream: Readable,
  longest: number,
  onLine: (line: string) => void,
  tooLong: () => void,
): void {
  let started = "";
  stream.setEncoding("utf8");
  stream.on("data", (chunk: string) => {
    const lines = chunk.split("\n");
    lines[0] = started + lines[0];
    started = lines.pop() ?? "";
    for (const line of lines) onLine(line);
    if (started.length <= longest) return;
    started = "";
    tooLong();
  });
  stream.on("end", () => started && onLine(started));
}
