import type { ReactNode } from "react";
import { call } from "../gateway/connection.ts";
import { SETUP_CHANGES, useAction, useQuery } from "../gateway/hooks.ts";
import { Select } from "../ui/controls.tsx";
import { Answered, Badge, Notices, Outcome } from "../ui/feedback.tsx";
import { Page, Row, Section } from "../ui/layout.tsx";
import { ProviderSetup } from "./provider-setup.tsx";

export default function ModelsPage(): ReactNode {
  const status = useQuery("models.status", {}, SETUP_CHANGES);
  const models = useQuery("models.list", {}, SETUP_CHANGES).data?.models ?? [];
  const choosing = useAction();
  const choose = (model: string): Promise<void> =>
    choosing.run(() => call("models.set", { model }).then(() => `The default model is now ${model}.`));

  return (
    <Page title="Models" lead="What the assistant thinks with, and where that comes from.">
      <Answered query={status}>
        {({ defaultModel = "", fallbacks, providers, problems }) => (
          <>
            <Notices tone="warn" texts={problems} />
            <Outcome of={choosing} />
            <ul className="rows">
              <Row
                title="Default model"
                detail={
                  fallbacks.length > 0
                    ? `If it fails: ${fallbacks.join(", ")}`
                    : "It answers unless a chat picks another with /model."
                }
              >
                <Select
                  aria-label="Default model"
                  value={defaultModel}
                  options={[
                    [defaultModel, defaultModel || "None"],
                    ...models.filter(({ available }) => available).map(({ key }) => key),
                  ]}
                  onChange={choose}
                />
              </Row>
            </ul>
            {providers.length > 0 && (
              <Section title="Providers">
                <ul className="rows">
                  {providers.map(({ id, models: count, available, keySource, error }) => (
                    <Row
                      key={id}
                      title={id}
                      detail={
                        error ?? [`Models: ${count}`, keySource && `Key: ${keySource}`].filter(Boolean).join(" · ")
                      }
                    >
                      <Badge tone={error ? "bad" : available ? "good" : "warn"}>
                        {error ? "failed" : available ? "ready" : "needs a key"}
                      </Badge>
                    </Row>
                  ))}
                </ul>
              </Section>
            )}
          </>
        )}
      </Answered>
      <Section title="Add a provider, or replace its key">
        <ProviderSetup onDone={status.refresh} />
      </Section>
    </Page>
  );
}
