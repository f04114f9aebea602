import { formatDuration } from "../src/core/deadline.ts";

export const formatMs = (ms: number): string => (ms < 10 ? `${ms.toFixed(ms < 1 ? 2 : 1)} ms` : formatDuration(ms));

export const formatClock = (time: number): string => new Date(time).toTimeString().slice(0, 8);

const [CLOCK, DAY] = [
  new Intl.DateTimeFormat(undefined, { timeStyle: "short" }),
  new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" }),
];

/** The time for today, and the day for any other. */
export function formatWhen(time: number): string {
  return (new Date(time).toDateString() === new Date().toDateString() ? CLOCK : DAY).format(time);
}

export const formatJson = (value: unknown): string => JSON.stringify(value, null, 2) ?? "";

export const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
