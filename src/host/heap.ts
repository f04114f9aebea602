/**
 * Under load V8 lets garbage pile up to several times the live heap, and keeps that memory. A gateway's live heap is
 * small, so collecting sooner costs little. Call this once the gateway is ready: with other flags than it was built
 * with, Node compiles its own modules afresh.
 */
export function keepHeapSmall(): void {
  const { setFlagsFromString } = process.getBuiltinModule("node:v8");
  setFlagsFromString("--semi-space-growth-factor=1");
  // With so little to collect, waking other threads costs more than their help saves.
  setFlagsFromString("--no-parallel-scavenge");
  setFlagsFromString("--heap-growing-percent=30");
}
