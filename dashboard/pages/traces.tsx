import { Activity } from "lucide-react";
import type { ReactNode } from "react";
import type { Step } from "../../src/core/activity.ts";
import { formatClock, formatMs } from "../format.ts";
import { useQuery } from "../gateway/hooks.ts";
import { linkTo, type PageProps } from "../route.ts";
import { Answered, Badge, Notice, type Tone } from "../ui/feedback.tsx";
import { Empty, numbered, Page, Row } from "../ui/layout.tsx";
import { WhyNot } from "./why-not.tsx";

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
