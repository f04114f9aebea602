/** Text from a chat must not reach the terminal as escape codes, or reorder what is around it. */
export const printable = (text: string): string =>
  text.replaceAll(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "");

/** Rows as aligned lines under a header, or `whenEmpty`. */
export function table(header: string[], rows: unknown[][], whenEmpty: string): string[] {
  if (rows.length === 0) return [whenEmpty];
  const lines = [header, ...rows].map((row) =>
    row.map((cell) => printable(String(cell ?? "")).replaceAll(/\s+/g, " ")),
  );
  const widths = header.map((_, column) =>
    lines.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  return lines.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd(),
  );
}

export const timeOf = (ms: number): string => `${new Date(ms).toISOString().slice(0, 16).replace("T", " ")} UTC`;
