import { lazy, type ReactNode, Suspense, useState } from "react";
import { describePlace } from "../../src/plugins/isolation/place.ts";
import type { PluginRecord } from "../../src/plugins/record.ts";
import type { PluginReport } from "../../src/plugins/report.ts";
import { capitalized, formatMs } from "../format.ts";
import { call } from "../gateway/connection.ts";
import { type Action, useAction, useQuery } from "../gateway/hooks.ts";
import { goTo, linkTo } from "../route.ts";
import { Confirm } from "../ui/confirm.tsx";
import { Answered, Notice, Notices, Outcome, Waiting } from "../ui/feedback.tsx";
import { Facts, Page, Section } from "../ui/layout.tsx";
import { Install } from "./install.tsx";
import { Status } from "./status.tsx";

const Settings = lazy(() => import("./settings.tsx"));

export function PluginPage({ id, tab }: { id: string; tab?: string }): ReactNode {
  const report = useQuery("plugins.inspect", { id }, ["plugins.changed", "trace.step"]);
  const plugin = report.data?.plugin;
  const action = useAction();
  const isSettings = tab === "settings";
  return (
    <Page
      title={plugin?.name ?? id}
      lead={plugin?.description}
      back={{ href: linkTo("plugins"), label: "Plugins" }}
      actions={plugin && <Controls plugin={plugin} action={action} />}
    >
      <nav className="tabs" aria-label="This plugin">
        <a href={linkTo("plugins", id)} aria-current={!isSettings && "page"}>
          Overview
        </a>
        <a href={linkTo("plugins", id, "settings")} aria-current={isSettings && "page"}>
          Settings
        </a>
        <a href={linkTo("logs", id)}>Log</a>
        {plugin && <Status plugin={plugin} />}
      </nav>
      <Outcome of={action} />
      {plugin?.error && <Notice tone="bad">{plugin.error}</Notice>}
      {plugin?.disabledReason && <Notice tone="plain">{plugin.disabledReason}</Notice>}
      <Notices tone="warn" texts={plugin?.warnings ?? []} />
      <Suspense fallback={<Waiting />}>
        <Answered query={report}>{(data) => (isSettings ? <Settings id={id} /> : <Overview report={data} />)}</Answered>
      </Suspense>
    </Page>
  );
}

function Controls({ plugin: { id, enabled, origin }, action }: { plugin: PluginRecord; action: Action }): ReactNode {
  const [isUpdating, setUpdating] = useState(false);
  const reload = (): Promise<string> =>
    call("plugins.reload", { id }).then(({ plugin }) => `Reloaded in ${formatMs(plugin.loadMs ?? 0)}.`);
  const toggle = async (): Promise<void> => void (await call(enabled ? "plugins.disable" : "plugins.enable", { id }));
  return (
    <>
      {enabled && (
        <button type="button" disabled={action.isBusy} onClick={() => action.run(reload)}>
          Reload
        </button>
      )}
      {origin === "global" && (
        <button type="button" onClick={() => setUpdating(true)}>
          Update
        </button>
      )}
      {isUpdating && <Install id={id} onClose={() => setUpdating(false)} />}
      {origin !== "bundled" && (
        <Confirm
          verb="Remove"
          title={`Remove ${id}`}
          onConfirm={() => call("plugins.uninstall", { id }).then(() => goTo("plugins"))}
        >
          Its settings are removed with it. A folder that you linked stays where it is.
        </Confirm>
      )}
      <button
        type="button"
        className={enabled ? undefined : "primary"}
        disabled={action.isBusy}
        onClick={() => action.run(toggle)}
      >
        {enabled ? "Disable" : "Enable"}
      </button>
    </>
  );
}

const chips = (names: string[], hrefOf?: (name: string) => string): ReactNode =>
  names.length > 0 && (
    <span className="chips">
      {[...new Set(names)].map((name) => (
        <code key={name}>{hrefOf ? <a href={hrefOf(name)}>{name}</a> : name}</code>
      ))}
    </span>
  );

function registrationsOf(report: PluginReport): Record<string, ReactNode> {
  const { tools, hiddenTools, typedHooks, customHooks, capabilities, plugin } = report;
  const offered = tools
    .flatMap(({ names }) => names)
    .filter((name) => !hiddenTools.some((hidden) => hidden.name === name));
  return {
    Tools: chips(offered, (name) => linkTo("tools", name)),
    "Hidden tools":
      hiddenTools.length > 0 &&
      hiddenTools.map(({ name, reason }) => (
        <p key={name}>
          <code>{name}</code>: {reason}
        </p>
      )),
    Hooks: chips([...typedHooks.map(({ name }) => name), ...customHooks.flatMap(({ events }) => events)]),
    Capabilities: chips(capabilities.flatMap(({ kind, ids }) => ids.map((id) => `${kind}: ${id}`))),
    "Chat commands": chips(report.commands.map((name) => `/${name}`)),
    "CLI commands": chips(report.cliCommands),
    Services: chips(report.services),
    "HTTP routes": chips(report.httpRoutes),
    "Gateway methods": chips(report.gatewayMethods),
    "As a bundle": chips(plugin.bundleCapabilities ?? []),
    "Not run": chips(plugin.bundleNotRun ?? []),
  };
}

function Overview({ report }: { report: PluginReport }): ReactNode {
  const { id, version, origin, rootDir, permissions, isolation, loadMs, stats } = report.plugin;
  const registrations = registrationsOf(report);
  return (
    <>
      {stats && (
        <Facts
          look="figures"
          facts={{
            "Load time": formatMs(loadMs ?? 0),
            Calls: stats.calls,
            Errors: stats.errors,
            "Mean latency": stats.calls > 0 ? formatMs(stats.totalMs / stats.calls) : "–",
          }}
        />
      )}
      {stats?.lastError && <Notice tone="warn">Last error: {stats.lastError}</Notice>}
      <Section title="What it registers">
        {Object.values(registrations).some(Boolean) ? (
          <Facts facts={registrations} />
        ) : (
          <p className="muted">{stats ? "Nothing." : "That is known once it runs."}</p>
        )}
      </Section>
      <Section title="Where it runs">
        <Facts
          facts={{
            Isolation: capitalized(describePlace(isolation)),
            Permissions: permissions ? chips(permissions) || "None" : "Trusted with all of the gateway's rights",
            Id: <code>{id}</code>,
            Version: version,
            Folder: origin === "bundled" ? "Built in" : <code>{rootDir}</code>,
          }}
        />
      </Section>
    </>
  );
}
