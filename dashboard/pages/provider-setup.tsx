import { type ReactNode, useState } from "react";
import type { AuthChoice } from "../../src/models/manifest.ts";
import { call } from "../gateway/connection.ts";
import { useAction, useQuery } from "../gateway/hooks.ts";
import { linkTo } from "../route.ts";
import { Form, Input } from "../ui/controls.tsx";
import { Answered, Outcome } from "../ui/feedback.tsx";

const OWN_SERVER = { id: "", label: "Another server", hint: "compatible with OpenAI's" };

function Questions({ choice }: { choice?: AuthChoice }): ReactNode {
  if (choice?.flag) {
    return (
      <Input
        label="API key"
        name="apiKey"
        type="password"
        required
        help="It is stored on the gateway's machine, and never shown again."
      />
    );
  }
  const key = <Input label="API key, if it needs one" name="apiKey" type="password" />;
  if (choice) {
    return (
      <>
        {key}
        <p className="help">
          If it signs in through a browser, the address to visit appears in the <a href={linkTo("logs")}>log</a>. If it
          has questions to ask, run <code>pulseclaw onboard --auth-choice {choice.id}</code>.
        </p>
      </>
    );
  }
  return (
    <>
      <Input label="Address" name="baseUrl" type="url" required placeholder="http://127.0.0.1:8080/v1" />
      <Input label="Model" name="modelId" required />
      {key}
    </>
  );
}

/** Signs in to a provider. Its model becomes the default if there is none. */
export function ProviderSetup({ onDone }: { onDone(): void }): ReactNode {
  const providers = useQuery("models.providers", {}, ["plugins.changed"]);
  const [picked, setPicked] = useState<string>();
  const saving = useAction();

  async function save(id: string, { apiKey, ...server }: Record<string, string>): Promise<string> {
    const key = { apiKey: apiKey || undefined };
    const { provider, notes, defaultModel } = await (id
      ? call("models.auth.set", { provider: id, ...key })
      : call("models.server.add", { baseUrl: server.baseUrl, modelId: server.modelId, ...key }));
    onDone();
    return [`${provider} is set up.`, ...notes, defaultModel ? "" : "Choose a model on the Models page."].join(" ");
  }

  return (
    <Answered query={providers}>
      {({ choices }) => {
        const current = picked ?? choices[0]?.id ?? OWN_SERVER.id;
        return (
          <Form className="card stack" onSubmit={(values) => saving.run(() => save(current, values))}>
            <fieldset className="choices">
              <legend>Provider</legend>
              {[...choices, OWN_SERVER].map(({ id, label, hint }) => (
                <label key={id}>
                  <input type="radio" name="provider" checked={id === current} onChange={() => setPicked(id)} />
                  <span>
                    {label} <span className="help">{hint}</span>
                  </span>
                </label>
              ))}
            </fieldset>
            <Questions key={current} choice={choices.find(({ id }) => id === current)} />
            <Outcome of={saving} />
            <div className="actions">
              <button type="submit" className="primary" disabled={saving.isBusy}>
                {saving.isBusy ? "Connecting…" : "Connect"}
              </button>
            </div>
          </Form>
        );
      }}
    </Answered>
  );
}
