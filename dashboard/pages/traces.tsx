import { Activity } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Step } from "../../src/core/activity.ts";
import type { PluginReport } from "../../src/plugins/report.ts";
import { formatClock, formatMs } from "../format.ts";
import { useQuery } from "../gateway/hooks.ts";
import { linkTo, type PageProps } from "../route.ts";
import { Select } from "../ui/controls.tsx";
import { Answered, Badge, Notice, type Tone } from "../ui/feedback.tsx";
import { Empty, numbered, Page, Row, Section } from "../ui/layout.tsx";

const TONES: Record<Step["outcome"], Tone> = { ok: "plain", changed: "good", blocked: "warn", failed: "bad" };

export default function TracesPage({ parts: [runId] }: PageProps): ReactNode {
  return runId ? <TracePage runId={runId} /> : <TraceList />;
}

function TraceList(): ReactNode {
  return (
    <Page title="Traces" lead="Each hook, model call and tool of the latest turns, and the plugin behind it.">
      <Answered query={useQuery("traces.list", {}, ["trace.step"])}>
        {({ traces }) =>
          traces.length === 0 ? (
            <Empty icon={Activity} title="No turn since the gateway started">
              Say something in the <a href={linkTo("chat")}>chat</a> or on a channel, and its trace appears here.
            </Empty>
          ) : (
            <ul className="rows">
              {traces.map(({ runId, sessionKey, startedAt, durationMs, outcome, calls, stepCount }) => (
                <Row
                  key={runId}
                  href={linkTo("traces", runId)}
                  title={`${formatClock(startedAt)} · ${calls.join(", ") || "No tools"}`}
                  detail={`${sessionKey} · Steps: ${stepCount}`}
                >
                  {outcome !== "ok" && <Badge tone={TONES[outcome]}>{outcome}</Badge>}
                  <span className="figure">{formatMs(durationMs)}</span>
                </Row>
              ))}
            </ul>
          )
        }
      </Answered>
    </Page>
  );
}

function TracePage({ runId }: { runId: string }): ReactNode {
  const query = useQuery("traces.get", { runId }, ["trace.step"]);
  const trace = query.data;
  const lead = trace && (
    <>
      {formatMs(trace.durationMs)} at {formatClock(trace.startedAt)}, in{" "}
      <a href={linkTo("chat", trace.sessionKey)}>{trace.sessionKey}</a>
    </>
  );
  return (
    <Page title="Trace of a turn" lead={lead} back={{ href: linkTo("traces"), label: "Traces" }}>
      <Answered query={query}>
        {({ steps, omitted, startedAt, durationMs }) => {
          const share = (ms: number): string => `${(100 * ms) / (durationMs || 1)}%`;
          const isTurn = (step: Step): number => Number(step.kind === "turn");
          const inOrder = numbered(steps).sort(
            ({ item: a }, { item: b }) => a.startedAt - b.startedAt || isTurn(b) - isTurn(a),
          );
          return (
            <>
              <ol className="rows timeline" aria-label="Steps">
                {inOrder.map(({ key, item: step }) => (
                  <li key={key} data-kind={step.kind} data-outcome={step.outcome}>
                    <span className="kind">{step.kind}</span>
                    <div className="row-text">
                      <code>{step.name}</code> <span className="help">{step.plugin}</span>
                      {step.outcome !== "ok" && (
                        <div className="row-detail">
                          <Badge tone={TONES[step.outcome]}>{step.outcome}</Badge> {step.detail}
                        </div>
                      )}
                    </div>
                    <span className="track">
                      <span style={{ marginLeft: share(step.startedAt - startedAt), width: share(step.durationMs) }} />
                    </span>
                    <span className="figure">{formatMs(step.durationMs)}</span>
                  </li>
                ))}
              </ol>
              {omitted > 0 && <Notice tone="warn">{omitted} later steps were not kept.</Notice>}
              <WhyNot steps={steps} />
            </>
          );
        }}
      </Answered>
    </Page>
  );
}

function WhyNot({ steps }: { steps: Step[] }): ReactNode {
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
