import { isProblem } from "../core/errors.ts";
import { listOf, valueAt } from "../core/values.ts";
import { planPlugins } from "../plugins/plan.ts";
import { cliConfig, paths } from "./context.ts";

interface Declared {
  name: string;
  description?: string;
}

/** The top-level commands that plugins' manifests name. No plugin is run to find them. */
export function declaredCommands(): Declared[] {
  try {
    return planPlugins(paths, cliConfig().current).plans.flatMap(({ plugin, status }) => {
      const { manifest, name, origin } = plugin;
      const startsOnDemand = origin === "bundled" && manifest.enabledByDefault === true;
      if (status === "disabled" && !startsOnDemand) return [];
      const triggers = listOf(valueAt(manifest, ["activation", "onCommands"]) as string[]).map(String);
      const described = listOf(manifest.cliCommands as Declared[]).filter((each) => typeof each?.name === "string");
      return [...described, ...triggers.map((command) => ({ name: command, description: `From the plugin ${name}` }))];
    });
  } catch (error) {
    // Help is what someone with a broken config needs.
    if (isProblem(error, "CONFIG_INVALID")) return [];
    throw error;
  }
}
