import { currentLink } from "../dialects/link.ts";
import { runtimeOf } from "../dialects/openclaw/api.ts";
import type { PluginRuntime } from "../dialects/openclaw/parts/runtime.ts";

type Method = (...args: unknown[]) => unknown;

/** A function of `api.runtime` as an export of the SDK. It acts for the plugin that calls it. */
export function fromRuntime<Subject extends keyof PluginRuntime, Name extends keyof PluginRuntime[Subject]>(
  subject: Subject,
  name: Name,
): PluginRuntime[Subject][Name] {
  const method: Method = (...args) => (runtimeOf(currentLink())[subject][name] as Method)(...args);
  return method as PluginRuntime[Subject][Name];
}
