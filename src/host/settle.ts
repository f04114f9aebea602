import { saveBytecode } from "../core/bytecode.ts";

/** Long enough for the first requests to have loaded what they need. */
export const SETTLE_AFTER_MS = 300;

/** Ends the start of a process that is here to stay. In this order, since V8 refuses bytecode made under other flags. */
export function settleProcess(): void {
  saveBytecode();
  keepHeapSmall();
}

/**
 * Under load V8 lets garbage pile up to several times the live heap, and keeps that memory. Our live heap is small, so
 * collecting sooner costs little. It waits for the end of the start, because with other flags than it was built with,
 * Node compiles its own modules afresh.
 */
function keepHeapSmall(): void {
  const { setFlagsFromString } = process.getBuiltinModule("node:v8");
  setFlagsFromString("--semi-space-growth-factor=1");
  // With so little to collect, waking other threads costs more than their help saves.
  setFlagsFromString("--no-parallel-scavenge");
  setFlagsFromString("--heap-growing-percent=30");
}
