/** Far below the depth at which `JSON.stringify` and other recursive code run out of stack. */
export const MOST_LEVELS = 200;

const isDeeperThan = (levels: number, value: unknown): boolean =>
  typeof value === "object" &&
  value !== null &&
  (levels === 0 || Object.values(value).some((inner) => isDeeperThan(levels - 1, inner)));

export const isNestedTooDeeply = (value: unknown): boolean => isDeeperThan(MOST_LEVELS, value);
