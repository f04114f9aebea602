import type { Command } from "commander";
import { describeQuota, type ModelRow, type ModelStatus } from "../../models/status.ts";
import { callMethod } from "../context.ts";
import { count, print, show } from "../output.ts";
import { table } from "../table.ts";

const WITH_PLUGINS = { plugins: true };

function describeModels({ models }: { models: ModelRow[] }): string[] {
  const rows = models.map(({ key, input, contextWindow, cost, available, tags }) => [
    key,
    input.join("+"),
    `${Math.round(contextWindow / 1000)}k`,
    cost.input + cost.output > 0 ? `$${cost.input} / $${cost.output}` : "",
    [...(available ? [] : ["no key"]), ...tags].join(", "),
  ]);
  const none = 'No model is ready to use. Run "pulseclaw onboard", or add --all to see those that lack a key.';
  return table(["Model", "Input", "Window", "In / out per 1M", "Notes"], rows, none);
}

function describeStatus({ defaultModel = "none", fallbacks, providers, problems }: ModelStatus): string[] {
  const providerLines = providers.map(({ id, models, available, keySource, quota, error }) => {
    const facts = [
      count(models, "model"),
      keySource ? `key from ${keySource}` : !available && "no key",
      quota && describeQuota(quota),
      error,
    ];
    return `${id}: ${facts.filter(Boolean).join("; ")}`;
  });
  return [
    `Default: ${defaultModel}`,
    ...(fallbacks.length > 0 ? [`Fallbacks: ${fallbacks.join(", ")}`] : []),
    ...providerLines,
    ...problems.map((problem) => `Problem: ${problem}`),
  ];
}

export function define(command: Command): void {
  command
    .command("list")
    .description("List the models that are ready to use")
    .option("--all", "also those whose provider has no key")
    .option("--provider <id>", "only this provider's")
    .option("--json", "print JSON")
    .action(async (options: { all?: boolean; provider?: string; json?: boolean }) => {
      const listed = await callMethod<{ models: ModelRow[] }>("models.list", {}, WITH_PLUGINS);
      const models = listed.models.filter(
        ({ provider, available }) =>
          (available || options.all) && provider === (options.provider?.toLowerCase() ?? provider),
      );
      show({ count: models.length, models }, options, describeModels);
    });
  command
    .command("set <model>")
    .description("Set the default model, by provider/model or an alias")
    .action(async (model: string) => {
      print(
        `The default model is ${(await callMethod<{ model: string }>("models.set", { model }, WITH_PLUGINS)).model}.`,
      );
    });
  command
    .command("status", { isDefault: true })
    .description("Show the default model, where each key comes from, and what is wrong")
    .option("--check", "end with status 1 if there is a problem")
    .option("--json", "print JSON")
    .action(async (options: { check?: boolean; json?: boolean }) => {
      const status = await callMethod<ModelStatus>("models.status", {}, WITH_PLUGINS);
      show(status, options, describeStatus);
      if (options.check && status.problems.length > 0) process.exitCode = 1;
    });
  command
    .command("logout <provider>")
    .description("Forget a provider's stored keys")
    .action(async (provider: string) => {
      const { removed } = await callMethod<{ removed: string[] }>("models.auth.remove", { provider });
      print(`Removed ${removed.join(", ")}.`);
    });
}
