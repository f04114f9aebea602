import { type ReactNode, useState } from "react";
import type { Step } from "../../src/core/activity.ts";
import type { PluginReport } from "../../src/plugins/report.ts";
import { useQuery } from "../gateway/hooks.ts";
import { Select } from "../ui/controls.tsx";
import { Answered } from "../ui/feedback.tsx";
import { numbered, Row, Section } from "../ui/layout.tsx";

/** Explains, for a plugin that the user picks, why each of its hooks, tools and commands is in a trace or not. */
export function WhyNot({ steps }: { steps: Step[] }): ReactNode {
  const plugins = useQuery("plugins.list", {}, ["plugins.changed"]).data?.plugins ?? [];
  const [id, setId] = useState("");
  return (
    <Section title="Why did a plugin not fire?">
      <div className="toolbar">
        <Select
          aria-label="Plugin to explain"
          value={id}
          options={[["", "Choose a plugin"], ...plugins.map((plugin) => plugin.id)]}
          onChange={setId}
        />
      </div>
      {id && <Reasons id={id} steps={steps} />}
    </Section>
  );
}

function Reasons({ id, steps }: { id: string; steps: Step[] }): ReactNode {
  return (
    <Answered query={useQuery("plugins.inspect", { id }, ["plugins.changed"])}>
      {(report) => (
        <ul className="rows">
          {numbered(reasonsFor(report, steps)).map(({ key, item: [title, detail] }) => (
            <Row key={key} title={title} detail={detail} />
          ))}
        </ul>
      )}
    </Answered>
  );
}

/** What became of each thing that the plugin now has registered. */
function reasonsFor(report: PluginReport, steps: Step[]): [title: string, detail?: string][] {
  const { plugin, typedHooks, customHooks, tools, hiddenTools, commands } = report;
  if (plugin.status !== "loaded") return [["It is not running", plugin.error ?? plugin.disabledReason]];
  const blockers = steps.filter(({ kind, outcome }) => kind === "hook" && outcome === "blocked");
  const hadTurn = steps.some(({ kind }) => kind === "turn");
  const whyNoEvent = (hook: string): string => {
    // A block ends its own event. Before the turn, it ends all that would have followed too.
    const blocker = blockers.find(({ name }) => name === hook || !hadTurn);
    return blocker
      ? `Plugin "${blocker.plugin}" blocked first, at ${blocker.name}.`
      : "No such event reached it in this turn.";
  };
  const explain = (kind: Step["kind"], name: string, whyNot: string): [string, string] => {
    const outcomes = steps
      .filter((step) => step.kind === kind && step.name === name && step.plugin === plugin.id)
      .map(({ outcome }) => outcome);
    return [`The ${kind} ${name}`, outcomes.length > 0 ? `It is in this trace: ${outcomes.join(", ")}.` : whyNot];
  };
  const hooks = new Set([...typedHooks.map(({ name }) => name), ...customHooks.flatMap(({ events }) => events)]);
  const reasons = [
    ...[...hooks].map((name) => explain("hook", name, whyNoEvent(name))),
    ...tools
      .flatMap(({ names }) => names)
      .map((name) => {
        const hidden = hiddenTools.find((each) => each.name === name);
        return explain(
          "tool",
          name,
          hidden ? `The model is not offered it: ${hidden.reason}.` : "The model did not call it.",
        );
      }),
    ...commands.map((name) => explain("command", name, `The message did not start with /${name}.`)),
    ...plugin.warnings.map((warning): [string, string] => ["Warning", warning]),
  ];
  return reasons.length > 0
    ? reasons
    : [["It has no hook, tool or command", "So it is in a trace only if it provides the model."]];
}
