import { type ReactNode, useState } from "react";
import type { InstallResult } from "../../src/plugins/install/result.ts";
import { call, isRefusal } from "../gateway/connection.ts";
import { useAction, useEvent } from "../gateway/hooks.ts";
import { linkTo } from "../route.ts";
import { Dialog, Form, Input } from "../ui/controls.tsx";
import { Notice, Notices, Outcome, Waiting } from "../ui/feedback.tsx";
import { numbered } from "../ui/layout.tsx";

const OUTCOMES: Record<InstallResult["outcome"], string> = {
  installed: "is installed",
  updated: "is updated",
  unchanged: "is up to date",
  linked: "is linked",
  "built-in": "is built in, and now on",
};

function Result({ result: { plugin, outcome, notes, needs } }: { result: InstallResult }): ReactNode {
  const needed = needs.filter(({ isRequired }) => isRequired).map(({ key }) => key);
  return (
    <>
      <Notice tone="good">{`${[plugin.name, plugin.version].filter(Boolean).join(" ")} ${OUTCOMES[outcome]}.`}</Notice>
      {needed.length > 0 ? (
        <Notice tone="warn">It starts once it has: {needed.join(", ")}.</Notice>
      ) : (
        plugin.error && <Notice tone="bad">{plugin.error}</Notice>
      )}
      <Notices tone="plain" texts={notes} />
    </>
  );
}

/** Installs a plugin or, given an `id`, updates that one. */
export function Install({ id, onClose }: { id?: string; onClose(): void }): ReactNode {
  const [steps, setSteps] = useState<string[]>([]);
  const [result, setResult] = useState<InstallResult>();
  const job = useAction();
  useEvent("plugins.progress", ({ step }) => setSteps((now) => [...now, step]));
  // The gateway names the option that would overrule its refusal. It is offered only once the reason has been shown.
  const isOverrulable = isRefusal(job.error, "REFUSED") || isRefusal(job.error, "CONFLICT");
  const option = isOverrulable ? /--(yes|force)\b/.exec(job.error?.message ?? "")?.[1] : undefined;

  async function start({ spec = "", yes, force }: Record<string, string>): Promise<void> {
    const options = { spec: spec.trim() || undefined, yes: Boolean(yes), force: Boolean(force) };
    setSteps([]);
    setResult(await (id ? call("plugins.update", { id, ...options }) : call("plugins.install", options)));
  }

  return (
    <Dialog title={id ? `Update ${id}` : "Install a plugin"} onClose={onClose}>
      <Form className="stack" onSubmit={(values) => job.run(() => start(values))}>
        {!result && (
          <Input
            label="Source"
            name="spec"
            required={!id}
            placeholder={id ? "Where it came from" : "@scope/name"}
            help="An npm package, clawhub:NAME, a git URL, or a folder or archive on the gateway's machine. A plugin that declares no permissions runs with all of the gateway's rights."
          />
        )}
        {steps.length > 0 && (
          <ol className="steps" aria-label="Progress">
            {numbered(steps).map(({ key, item }) => (
              <li key={key}>{item}</li>
            ))}
          </ol>
        )}
        {job.isBusy && <Waiting>Working…</Waiting>}
        <Outcome of={job} />
        {option && (
          <label className="check">
            <input type="checkbox" name={option} /> Go ahead all the same
          </label>
        )}
        {result && <Result result={result} />}
        <div className="actions end">
          <button type="button" onClick={onClose}>
            Close
          </button>
          {result ? (
            <a className="button primary" href={linkTo("plugins", result.plugin.id, "settings")} onClick={onClose}>
              Open its settings
            </a>
          ) : (
            <button type="submit" className="primary" disabled={job.isBusy}>
              {id ? "Update" : "Install"}
            </button>
          )}
        </div>
      </Form>
    </Dialog>
  );
}
