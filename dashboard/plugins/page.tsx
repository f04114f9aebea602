import { Blocks, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { PluginRecord } from "../../src/plugins/record.ts";
import { formatMs } from "../format.ts";
import { useQuery } from "../gateway/hooks.ts";
import { linkTo, type PageProps } from "../route.ts";
import { mentions, Search } from "../ui/controls.tsx";
import { Answered, Notices } from "../ui/feedback.tsx";
import { Empty, Page, Row, Section } from "../ui/layout.tsx";
import { PluginPage } from "./detail.tsx";
import { Install } from "./install.tsx";
import { Status } from "./status.tsx";

const GROUPS: [PluginRecord["status"], string][] = [
  ["error", "Need attention"],
  ["loaded", "Running"],
  ["disabled", "Off"],
];

export default function PluginsPage({ parts: [id, tab] }: PageProps): ReactNode {
  return id ? <PluginPage key={id} id={id} tab={tab} /> : <PluginList />;
}

function PluginList(): ReactNode {
  const list = useQuery("plugins.list", {}, ["plugins.changed"]);
  const [words, setWords] = useState("");
  const [isInstalling, setInstalling] = useState(false);
  const shown = list.data?.plugins.filter(({ id, name, description }) => mentions(words, id, name, description)) ?? [];
  const install = (
    <button type="button" className="primary" onClick={() => setInstalling(true)}>
      <Plus aria-hidden /> Install a plugin
    </button>
  );
  return (
    <Page title="Plugins" lead="What is installed, and how each is doing." actions={install}>
      {isInstalling && <Install onClose={() => setInstalling(false)} />}
      <div className="toolbar">
        <Search label="Search plugins" onChange={setWords} />
      </div>
      <Answered query={list}>
        {({ warnings }) => (
          <>
            <Notices tone="warn" texts={warnings} />
            {shown.length === 0 && (
              <Empty icon={Blocks} title="No plugin fits">
                Try other words, or install it.
              </Empty>
            )}
            {GROUPS.map(([status, title]) => (
              <Group key={status} title={title} plugins={shown.filter((plugin) => plugin.status === status)} />
            ))}
          </>
        )}
      </Answered>
    </Page>
  );
}

function Group({ title, plugins }: { title: string; plugins: PluginRecord[] }): ReactNode {
  if (plugins.length === 0) return null;
  return (
    <Section title={title}>
      <ul className="rows">
        {plugins.map((plugin) => {
          const { id, name, error, description, disabledReason, stats } = plugin;
          return (
            <Row
              key={id}
              href={linkTo("plugins", id)}
              title={name}
              detail={error ?? <span className="clamp">{description ?? disabledReason}</span>}
            >
              {stats && stats.calls > 0 && (
                <span className="figure">
                  Calls: {stats.calls} · {formatMs(stats.totalMs / stats.calls)} each
                  {stats.errors > 0 && ` · ${stats.errors} failed`}
                </span>
              )}
              <Status plugin={plugin} />
            </Row>
          );
        })}
      </ul>
    </Section>
  );
}
