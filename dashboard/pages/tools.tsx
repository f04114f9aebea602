import { Wrench } from "lucide-react";
import { lazy, type ReactNode, useState } from "react";
import { textOf } from "../../src/core/messages.ts";
import type { Fields } from "../../src/core/values.ts";
import type { ToolResult } from "../../src/tools/tool.ts";
import { formatJson, formatMs } from "../format.ts";
import type { ListedTool } from "../gateway/answers.ts";
import { call } from "../gateway/connection.ts";
import { useAction, useQuery } from "../gateway/hooks.ts";
import { linkTo, type PageProps } from "../route.ts";
import { ApprovalCard, useApprovals } from "../ui/approval.tsx";
import { mentions, Search } from "../ui/controls.tsx";
import { Answered, Badge, Notice, Outcome } from "../ui/feedback.tsx";
import { Code, Empty, Page, Row, Section } from "../ui/layout.tsx";
import { Gallery, mediaIn } from "../ui/media.tsx";

/** What the gateway calls itself where a plugin would have its id. Its own tools are listed last. */
const isCore = ({ pluginId }: ListedTool): number => Number(pluginId === "gateway");

const SchemaForm = lazy(() => import("../forms/schema-form.tsx"));

export default function ToolsPage({ parts: [name] }: PageProps): ReactNode {
  const catalog = useQuery("tools.catalog", {}, ["plugins.changed"]);
  const [words, setWords] = useState("");
  const tool = catalog.data?.tools.find((each) => each.name === name);
  if (tool) return <ToolPage key={name} tool={tool} />;
  return (
    <Page title="Tools" lead="What the assistant can do. Open one to call it yourself.">
      {name && catalog.data && (
        <Notice tone="warn">The tool "{name}" is not on offer. Its plugin's page says why.</Notice>
      )}
      <div className="toolbar">
        <Search label="Search tools" onChange={setWords} />
      </div>
      <Answered query={catalog}>
        {({ tools }) => {
          const shown = tools
            .filter((each) => mentions(words, each.name, each.description, each.pluginId))
            .sort((a, b) => isCore(a) - isCore(b));
          if (shown.length === 0)
            return (
              <Empty icon={Wrench} title="No tool fits">
                Try other words, or install a plugin.
              </Empty>
            );
          return (
            <ul className="rows">
              {shown.map((each) => (
                <Row
                  key={each.name}
                  href={linkTo("tools", each.name)}
                  title={<code>{each.name}</code>}
                  detail={<span className="clamp">{each.description}</span>}
                >
                  <span className="help">{each.pluginId}</span>
                </Row>
              ))}
            </ul>
          );
        }}
      </Answered>
    </Page>
  );
}

function ToolPage({ tool: { name, description, parameters } }: { tool: ListedTool }): ReactNode {
  const [args, setArgs] = useState<unknown>({});
  const [answer, setAnswer] = useState<{ result: ToolResult; ms: number }>();
  const running = useAction();
  const approvals = useApprovals().data?.approvals.filter(({ action }) => running.isBusy && action?.tool === name);

  async function run(given: Fields): Promise<void> {
    setAnswer(undefined);
    const start = performance.now();
    const { output } = await call("tools.invoke", { name, args: given });
    setAnswer({ result: output, ms: performance.now() - start });
  }

  return (
    <Page title={name} lead={description} back={{ href: linkTo("tools"), label: "Tools" }}>
      <SchemaForm
        schema={parameters}
        value={args}
        onChange={setArgs}
        onSubmit={(given) => running.run(() => run(given))}
      >
        <Outcome of={running} />
        <div className="actions">
          <button type="submit" className="primary" disabled={running.isBusy}>
            {running.isBusy ? "Running…" : "Run"}
          </button>
          <span className="help">It really runs, behind the same guards as the model's calls.</span>
        </div>
      </SchemaForm>
      {approvals?.map((approval) => (
        <ApprovalCard key={approval.id} approval={approval} />
      ))}
      {answer && (
        <Section title="Result">
          <div className="card stack" role="status">
            <div className="actions">
              <Badge tone={answer.result.isError ? "bad" : "good"}>{answer.result.isError ? "failed" : "done"}</Badge>
              <span className="help">{formatMs(answer.ms)}</span>
            </div>
            <Code>{textOf(answer.result) || "It returned no text."}</Code>
            <Gallery sources={mediaIn(answer.result)} sessionKey="main" />
            {answer.result.details !== undefined && (
              <details className="fold">
                <summary>Details, which the model does not see</summary>
                <Code>{formatJson(answer.result.details)}</Code>
              </details>
            )}
          </div>
        </Section>
      )}
    </Page>
  );
}
