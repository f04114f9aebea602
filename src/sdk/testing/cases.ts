import assert from "node:assert/strict";
import { Problem } from "../../core/errors.ts";
import type { Awaitable } from "../../core/values.ts";
import type { Registrations } from "./registrations.ts";
import type { PluginUnderTest } from "./stage.ts";

/** A test runner's `it`. */
export type AddCase = (name: string, body: () => Promise<void>) => unknown;

/** A function that a test runner's `fn()` made. */
export type MockFn<Mocked extends (...args: never[]) => unknown = (...args: unknown[]) => unknown> = Mocked & {
  mock: { calls: Parameters<Mocked>[] };
  mockClear(): unknown;
  mockReset(): unknown;
  mockReturnValue(value: ReturnType<Mocked>): MockFn<Mocked>;
  mockResolvedValue(value: Awaited<ReturnType<Mocked>>): MockFn<Mocked>;
  mockRejectedValue(error: unknown): MockFn<Mocked>;
  mockImplementation(implementation: Mocked): MockFn<Mocked>;
};

export interface TargetRequest {
  to?: string;
  mode: "explicit" | "implicit" | "heartbeat";
  allowFrom: string[];
}

function globalIt(): AddCase {
  const { it } = globalThis as { it?: AddCase };
  if (it) return it;
  throw new Problem("NOT_CONFIGURED", "Shared test cases need the test runner's `it`, and there is no global one", {
    fix: "Pass `it` among the options, or set `test.globals` to true in vitest's config.",
  });
}

/** Adds the four cases that every channel must refuse: a stranger's or malformed target, a missing and a blank one. */
export function installCommonResolveTargetErrorCases(options: {
  resolveTarget(request: TargetRequest): Awaitable<{ ok: boolean; to?: string; error?: unknown }>;
  implicitAllowFrom: string[];
  it?: AddCase;
}): void {
  const { resolveTarget, implicitAllowFrom: allowFrom, it = globalIt() } = options;
  const cases: Record<string, TargetRequest> = {
    "a target that is malformed or not on the allow list": { to: "invalid-target", mode: "implicit", allowFrom },
    "to pick a missing target from the allow list": { mode: "implicit", allowFrom },
    "a missing target": { mode: "explicit", allowFrom: [] },
    "a blank target": { to: "   ", mode: "explicit", allowFrom: [] },
  };
  for (const [what, request] of Object.entries(cases)) {
    it(`refuses ${what}`, async () => {
      const result = await resolveTarget(request);
      const outcome = `resolveTarget(${JSON.stringify(request)}) gave ${JSON.stringify(result)}`;
      assert.ok(result.ok === false && result.error !== undefined, `${outcome}, not { ok: false, error }.`);
    });
  }
}

/** Adds cases that hold a plugin to its manifest, to the gateway's rules and, if given, to exactly `registers`. */
export function installPluginContractCases(
  options: PluginUnderTest & { registers?: Registrations; it?: AddCase },
): void {
  const { registers, it = globalIt(), ...plugin } = options;
  const inspect = async () => (await import("./contract.ts")).inspectPlugin(plugin);
  it("keeps the plugin contract", async () => {
    const { faults } = await inspect();
    assert.ok(faults.length === 0, faults.join("\n"));
  });
  if (!registers) return;
  it("registers what it should, and no more", async () => {
    assert.deepEqual((await inspect()).registered, registers);
  });
}
