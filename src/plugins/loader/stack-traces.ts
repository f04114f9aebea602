import { SourceMap, type SourceMapPayload, type SourceMapping } from "node:module";
import { lazy } from "../../core/values.ts";

// An error's message may hold anyone's text, so a line that is too long to be a frame is not searched.
const FRAME = /^(?!.{2000})( +at (?:async )?(?:.*? \()?)(.+):(\d+):(\d+)(?=\)?$)/gm;

const mapsByFile = new Map<string, () => SourceMap[]>();

const rewriteStackTraces = lazy(() => {
  const format = Error.prepareStackTrace;
  Error.prepareStackTrace = (error, sites) => {
    const trace: unknown = format?.(error, sites);
    return typeof trace === "string" ? trace.replace(FRAME, originalFrame) : trace;
  };
});

/** Makes stack traces through a compiled file point at the lines that its author wrote. */
export function mapStackTraces(file: string, readMappings: () => string[]): void {
  rewriteStackTraces();
  const toMap = (mappings: string): SourceMap => new SourceMap({ sources: [file], mappings } as SourceMapPayload);
  mapsByFile.set(
    file,
    lazy(() => readMappings().map(toMap)),
  );
}

function originalFrame(frame: string, start: string, file: string, line: string, column: string): string {
  const maps = mapsByFile.get(file)?.();
  if (!maps) return frame;
  let place = { originalLine: Number(line) - 1, originalColumn: Number(column) - 1 };
  for (const map of maps) {
    const entry: Partial<SourceMapping> = map.findEntry(place.originalLine, place.originalColumn);
    if (entry.originalLine === undefined) return frame;
    place = entry as SourceMapping;
  }
  return `${start}${file}:${place.originalLine + 1}:${place.originalColumn + 1}`;
}
