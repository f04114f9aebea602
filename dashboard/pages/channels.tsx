import { Radio } from "lucide-react";
import type { ReactNode } from "react";
import type { AccountStatus } from "../../src/channels/status.ts";
import { formatWhen } from "../format.ts";
import { call } from "../gateway/connection.ts";
import { useAction, useQuery } from "../gateway/hooks.ts";
import { linkTo } from "../route.ts";
import { Confirm } from "../ui/confirm.tsx";
import { Answered, Badge, Outcome, type Tone } from "../ui/feedback.tsx";
import { Empty, Page, Row, Section } from "../ui/layout.tsx";

const TONES: Record<AccountStatus["state"], Tone> = {
  connected: "good",
  running: "good",
  ready: "good",
  restarting: "warn",
  "not configured": "warn",
  standby: "plain",
  disabled: "plain",
  error: "bad",
};

export default function ChannelsPage(): ReactNode {
  return (
    <Page title="Channels" lead="The chat apps that people reach the assistant through.">
      <Accounts />
      <Pairings />
      <Undelivered />
    </Page>
  );
}

function Accounts(): ReactNode {
  return (
    <Answered query={useQuery("channels.status", {}, ["channels.status", "plugins.changed"])}>
      {({ accounts }) =>
        accounts.length === 0 ? (
          <Empty icon={Radio} title="No channel is set up">
            Open a channel's <a href={linkTo("plugins")}>plugin</a> and fill in its settings, or run{" "}
            <code>pulseclaw channels add</code>.
          </Empty>
        ) : (
          <ul className="rows">
            {accounts.map(({ channel, accountId, label, plugin, state, lastError, restarts, dmPolicy }) => (
              <Row
                key={`${channel}/${accountId}`}
                href={linkTo("plugins", plugin, "settings")}
                title={`${label} · ${accountId}`}
                detail={[`Direct messages: ${dmPolicy}`, restarts && `Restarts: ${restarts}`, lastError]
                  .filter(Boolean)
                  .join(" · ")}
              >
                <Badge tone={TONES[state]}>{state}</Badge>
              </Row>
            ))}
          </ul>
        )
      }
    </Answered>
  );
}

function Pairings(): ReactNode {
  const pairings = useQuery("pairing.list", {}, ["pairing.requested", "pairing.approved"]);
  const approving = useAction();
  return (
    <Section title="Pairing">
      <Outcome of={approving} />
      <Answered query={pairings}>
        {({ requests, approved }) =>
          requests.length + approved.length === 0 ? (
            <p className="muted">Nobody has asked to be admitted.</p>
          ) : (
            <ul className="rows">
              {[...requests, ...approved].map(({ channel, accountId, senderId, name, code, createdAt }) => (
                <Row
                  key={`${channel}/${accountId}/${senderId}`}
                  title={name ?? senderId}
                  detail={`${senderId} on ${channel} · ${code ? `asked ${formatWhen(createdAt)} with the code ${code}` : "admitted"}`}
                >
                  {code ? (
                    <button
                      type="button"
                      className="primary"
                      onClick={() =>
                        approving.run(() =>
                          call("pairing.approve", { channel, code }).then(() => `Admitted ${senderId}.`),
                        )
                      }
                    >
                      Admit
                    </button>
                  ) : (
                    <Confirm
                      verb="Revoke"
                      title={`Revoke ${senderId}`}
                      onConfirm={() => call("pairing.revoke", { channel, senderId }).then(pairings.refresh)}
                    >
                      They must pair again before the assistant answers them.
                    </Confirm>
                  )}
                </Row>
              ))}
            </ul>
          )
        }
      </Answered>
    </Section>
  );
}

function Undelivered(): ReactNode {
  const undelivered = useQuery("message.undelivered", { limit: 200 }, ["channels.undelivered"]);
  const action = useAction();
  const settle = (method: "message.retry" | "message.dismiss", id: string): Promise<void> =>
    action.run(() => call(method, { id }).then(undelivered.refresh));
  return (
    <Section title="Undelivered messages">
      <Outcome of={action} />
      <Answered query={undelivered}>
        {({ messages }) =>
          messages.length === 0 ? (
            <p className="muted">No message has failed.</p>
          ) : (
            <ul className="rows">
              {messages.map(({ id, state, text, error, channel, chatId, createdAt }) => (
                <Row
                  key={id}
                  title={<span className="clamp">{text}</span>}
                  detail={`${chatId} on ${channel} · ${formatWhen(createdAt)} · ${error}`}
                >
                  <Badge tone={state === "failed" ? "bad" : "warn"}>{state}</Badge>
                  {state !== "interrupted" && (
                    <button type="button" onClick={() => settle("message.retry", id)}>
                      Send again
                    </button>
                  )}
                  <button type="button" onClick={() => settle("message.dismiss", id)}>
                    Dismiss
                  </button>
                </Row>
              ))}
            </ul>
          )
        }
      </Answered>
    </Section>
  );
}
