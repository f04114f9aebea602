/** Stands in for a secret in the browser. It is numbered, so that it can be moved about in a list. */
export const standIn = (serial: number): string => `[withheld ${serial}]`;

export const isStandIn = (value: unknown): value is string =>
  typeof value === "string" && /^\[withheld \d+\]$/.test(value);
