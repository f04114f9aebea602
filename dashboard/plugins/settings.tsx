import { type ReactNode, useState } from "react";
import type { Fields } from "../../src/core/values.ts";
import type { ConfigForm } from "../../src/dashboard/plugin-config.ts";
import SchemaForm from "../forms/schema-form.tsx";
import { call, isRefusal } from "../gateway/connection.ts";
import { SETUP_CHANGES, useAction, useQuery } from "../gateway/hooks.ts";
import { Answered, Notice, Outcome } from "../ui/feedback.tsx";
import { Section } from "../ui/layout.tsx";

export default function Settings({ id }: { id: string }): ReactNode {
  const query = useQuery("plugins.config.get", { id }, SETUP_CHANGES);
  // A form stays up while the file is unreadable for a moment, so that what was typed is not lost.
  const [lastRead, setLastRead] = useState(query.data);
  if (query.data && query.data !== lastRead) setLastRead(query.data);
  return (
    <Answered query={{ ...query, data: lastRead }}>
      {({ forms }) => (
        <>
          {query.error && <Notice tone="bad">{query.error.message}</Notice>}
          {forms.map((form) => (
            <SettingsForm key={form.key} id={id} latest={form} refresh={query.refresh} />
          ))}
        </>
      )}
    </Answered>
  );
}

function SettingsForm({ id, latest, refresh }: { id: string; latest: ConfigForm; refresh(): void }): ReactNode {
  /** What has been typed, and the reading of the file that it started from. Until then the form follows the file. */
  const [draft, setDraft] = useState<{ base: ConfigForm; value: unknown }>();
  const [saved, setSaved] = useState<{ over: ConfigForm; form?: ConfigForm }>();
  const [resets, setResets] = useState(0);
  const saving = useAction();
  const current = (saved?.over === latest && saved.form) || latest;
  const base = draft?.base ?? current;
  const isStale = base.revision !== current.revision && !saving.isBusy;

  function discard(): void {
    setDraft(undefined);
    setResets(resets + 1);
  }

  async function save(value: Fields): Promise<string> {
    const { isChanged, forms, failure } = await call("plugins.config.set", {
      id,
      key: base.key,
      revision: base.revision,
      value,
    }).catch((error: unknown) => {
      if (isRefusal(error, "CONFLICT")) refresh();
      throw error;
    });
    setSaved({ over: latest, form: forms.find(({ key }) => key === base.key) });
    setDraft(undefined);
    if (!isChanged) return "Nothing had changed.";
    if (failure) throw new Error(`Saved, but the plugin did not take it: ${failure}`);
    return "Saved and applied.";
  }

  return (
    <Section title={base.title}>
      <SchemaForm
        key={`${base.revision} ${resets}`}
        schema={base.schema}
        hints={base.hints}
        value={draft ? draft.value : base.value}
        onChange={(value) => setDraft({ base, value })}
        onSubmit={(value) => saving.run(() => save(value))}
      >
        {isStale && (
          <Notice tone="warn">
            These settings were changed elsewhere. Discard your edits to see what the file says now.
          </Notice>
        )}
        {!(draft && saving.done) && <Outcome of={saving} />}
        <div className="actions">
          <button type="submit" className="primary" disabled={saving.isBusy || isStale}>
            Save
          </button>
          <button type="button" disabled={!draft} onClick={discard}>
            Discard edits
          </button>
          <code className="help">{base.key}</code>
        </div>
      </SchemaForm>
    </Section>
  );
}
