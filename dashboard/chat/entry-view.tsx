import { Activity, Brain, Wrench } from "lucide-react";
import { memo, type ReactNode, useState } from "react";
import { textOf } from "../../src/core/messages.ts";
import { formatJson } from "../format.ts";
import { linkTo } from "../route.ts";
import { Badge, Boundary, Notice } from "../ui/feedback.tsx";
import { Code, numbered } from "../ui/layout.tsx";
import { Gallery, mediaIn } from "../ui/media.tsx";
import type { Entry } from "./entries.ts";
import { Markdown } from "./markdown.tsx";

/** What is inside is drawn only once it is unfolded. */
function Fold({ summary, children }: { summary: ReactNode; children: ReactNode }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details className="fold" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{summary}</summary>
      {isOpen && <div className="stack">{children}</div>}
    </details>
  );
}

function ToolCall({ name, params, result }: Extract<Entry, { kind: "tool" }>): ReactNode {
  const summary = (
    <>
      <Wrench aria-hidden /> <code>{name}</code>
      <span className="glimpse">
        {Object.values(params ?? {})
          .find((value) => typeof value === "string")
          ?.slice(0, 120)}
      </span>
      {!result && <Badge tone="plain">no result yet</Badge>}
      {result?.isError && <Badge tone="bad">failed</Badge>}
    </>
  );
  return (
    <Fold summary={summary}>
      {params !== undefined && <Code>{formatJson(params)}</Code>}
      {result && <Code>{textOf(result) || "It returned no text."}</Code>}
    </Fold>
  );
}

interface Props {
  entry: Entry;
  sessionKey: string;
  onButton(data: string): void;
}

export const EntryView = memo(function EntryView({ entry, sessionKey, onButton }: Props): ReactNode {
  switch (entry.kind) {
    case "user":
      return (
        <div className="said">
          <Gallery sources={entry.media} sessionKey={sessionKey} />
          {entry.text && <p>{entry.text}</p>}
        </div>
      );
    case "answer":
      return (
        <Boundary instead={() => <p className="verbatim">{entry.text}</p>}>
          <Markdown text={entry.text} sessionKey={sessionKey} />
        </Boundary>
      );
    case "thinking":
      return (
        <Fold
          summary={
            <>
              <Brain aria-hidden /> Thinking
            </>
          }
        >
          <p className="verbatim muted">{entry.text}</p>
        </Fold>
      );
    case "tool":
      return (
        <>
          <ToolCall {...entry} key={entry.key} />
          {entry.result && <Gallery sources={mediaIn(entry.result)} sessionKey={sessionKey} />}
        </>
      );
    case "extras":
      return (
        <div className="actions">
          <Gallery sources={entry.media} sessionKey={sessionKey} />
          {numbered(entry.buttons).map(({ key, item }) => (
            <button key={key} type="button" title={item.data} onClick={() => onButton(item.data)}>
              {item.text}
            </button>
          ))}
        </div>
      );
    case "note":
      return <p className="help">{entry.text}</p>;
    case "error":
      return <Notice tone="bad">{entry.text}</Notice>;
    case "end":
      return (
        <a className="trace-link" href={linkTo("traces", entry.runId ?? "")}>
          <Activity aria-hidden /> See the trace
        </a>
      );
  }
});
