import { memo, type ReactNode, useEffect, useState } from "react";
import type { LogEntry } from "../../src/core/log.ts";
import { formatClock } from "../format.ts";
import { call } from "../gateway/connection.ts";
import { useEvent, useQuery } from "../gateway/hooks.ts";
import { goTo, type PageProps } from "../route.ts";
import { mentions, Search, Select } from "../ui/controls.tsx";
import { Answered } from "../ui/feedback.tsx";
import { Page } from "../ui/layout.tsx";
import { stickToEnd } from "../ui/stick-to-end.ts";

const MOST_LINES = 500;

type Line = LogEntry & { key: number };

let lastKey = 0;
const lineOf = (entry: LogEntry): Line => ({ ...entry, key: ++lastKey });

const LineView = memo(function LineView({ line: { time, level, source, message } }: { line: Line }): ReactNode {
  return (
    <div className="log-line" data-level={level}>
      <time>{formatClock(time)}</time> <span>{level}</span> <span>{source}</span> <span>{message}</span>
    </div>
  );
});

export default function LogsPage({ parts: [plugin] }: PageProps): ReactNode {
  const plugins =
    useQuery("plugins.list", {}, ["plugins.changed"]).data?.plugins.filter(({ enabled }) => enabled) ?? [];
  const [level, setLevel] = useState("debug");
  const [words, setWords] = useState("");
  const [lines, setLines] = useState<Line[]>([]);
  const tail = useQuery("logs.follow", { plugin, level, limit: MOST_LINES });
  useEffect(() => setLines(tail.data?.entries.map(lineOf) ?? []), [tail.data]);
  useEvent("log", (entry) => setLines((now) => [...now.slice(1 - MOST_LINES), lineOf(entry)]));
  // This fails only when the connection is lost, which ends the following too.
  useEffect(() => () => void call("logs.unfollow").catch(() => {}), []);
  const shown = lines.filter(({ source, message }) => mentions(words, source, message));

  return (
    <Page title="Logs" lead="What the gateway and its plugins say, as they say it.">
      <div className="toolbar">
        <Search label="Search these lines" onChange={setWords} />
        <Select
          aria-label="Plugin"
          value={plugin ?? ""}
          options={[["", "Every plugin"], ...plugins.map(({ id }) => id), ...(plugin ? [plugin] : [])]}
          onChange={(id) => goTo("logs", id)}
        />
        <Select
          aria-label="Level"
          value={level}
          options={[
            ["debug", "Every level"],
            ["info", "Info and up"],
            ["warn", "Warn and up"],
            ["error", "Errors"],
          ]}
          onChange={setLevel}
        />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a box that scrolls must be within the keyboard's reach */}
      <div className="card log" ref={stickToEnd} role="log" aria-label="Log" tabIndex={0}>
        <div>
          <Answered query={tail}>
            {() =>
              shown.length === 0 && <p className="muted">No line fits yet. New ones appear as they are written.</p>
            }
          </Answered>
          {shown.map((line) => (
            <LineView key={line.key} line={line} />
          ))}
        </div>
      </div>
    </Page>
  );
}
