import type { ReactNode } from "react";
import { capitalized } from "../format.ts";
import { call } from "../gateway/connection.ts";
import { SETUP_CHANGES, useAction, useQuery } from "../gateway/hooks.ts";
import { Select } from "../ui/controls.tsx";
import { Answered, Outcome } from "../ui/feedback.tsx";
import { Page, Row, Section } from "../ui/layout.tsx";

export default function CapabilitiesPage(): ReactNode {
  const owners = useQuery("capabilities.status", {}, SETUP_CHANGES);
  const slots = useQuery("slots.status", {}, SETUP_CHANGES);
  const choosing = useAction();
  const save = (change: Promise<unknown>): Promise<void> => choosing.run(() => change.then(() => "Saved and applied."));

  return (
    <Page
      title="Capabilities"
      lead="Several plugins may offer the same thing. One of them owns it, and the others wait."
    >
      <Outcome of={choosing} />
      <Answered query={owners}>
        {({ capabilities }) => (
          <ul className="rows">
            {capabilities.map(({ capability, title, owner, chosen = "", waiting, problem }) => {
              const offers = [...(owner ? [owner] : []), ...waiting].map(({ provider }) => provider).sort();
              const nobody = offers.length > 0 ? "No provider of it is set up." : "No running plugin offers it.";
              return (
                <Row
                  key={capability}
                  title={capitalized(title)}
                  detail={problem ?? (owner ? `Owned by ${owner.provider}, of plugin ${owner.plugin}.` : nobody)}
                >
                  <Select
                    aria-label={`Owner of ${title}`}
                    value={chosen}
                    disabled={offers.length === 0 && !chosen}
                    options={[chosen, ...offers, ["", "First that is set up"]]}
                    onChange={(provider) =>
                      save(call("capabilities.choose", { capability, provider: provider || undefined }))
                    }
                  />
                </Row>
              );
            })}
          </ul>
        )}
      </Answered>
      <Section title="Slots">
        <Answered query={slots}>
          {(answer) => (
            <ul className="rows">
              {answer.slots.map(({ kind, setting, holder = "", candidates }) => (
                <Row key={kind} title={capitalized(kind.replace("-", " "))} detail={<code>{setting}</code>}>
                  <Select
                    aria-label={`Holder of the ${kind} slot`}
                    value={holder}
                    options={[holder, ...candidates, ["", "What is built in"]]}
                    onChange={(plugin) => save(call("slots.choose", { kind, plugin: plugin || undefined }))}
                  />
                </Row>
              ))}
            </ul>
          )}
        </Answered>
      </Section>
    </Page>
  );
}
