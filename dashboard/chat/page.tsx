import { History, MessageCircle, SquarePen, Trash2 } from "lucide-react";
import { type ReactNode, useCallback, useRef, useState } from "react";
import type { RecentSession } from "../../src/dashboard/sessions.ts";
import { formatWhen } from "../format.ts";
import { call } from "../gateway/connection.ts";
import { SETUP_CHANGES, useAction, useQuery } from "../gateway/hooks.ts";
import { ProviderSetup } from "../pages/provider-setup.tsx";
import { goTo, linkTo, type PageProps } from "../route.ts";
import { ApprovalCard, useApprovals } from "../ui/approval.tsx";
import { Confirm } from "../ui/confirm.tsx";
import { Answered, Notice, Notices, Outcome, Waiting } from "../ui/feedback.tsx";
import { Empty, Page } from "../ui/layout.tsx";
import { stickToEnd } from "../ui/stick-to-end.ts";
import { Composer } from "./composer.tsx";
import { type Conversation, randomName, useConversation } from "./conversation.ts";
import { EntryView } from "./entry-view.tsx";

const SESSIONS_A_PAGE = 40;

export function ChatPage({ parts: [name = "main"] }: PageProps): ReactNode {
  const status = useQuery("models.status", {}, SETUP_CHANGES);
  if (status.data && !status.data.defaultModel) {
    return (
      <Page title="Welcome to Pulseclaw" lead="Choose where your models come from, and you can start to chat.">
        <ProviderSetup onDone={status.refresh} />
      </Page>
    );
  }
  return <Chat key={name} name={name} problems={status.data?.problems ?? []} />;
}

function Chat({ name, problems }: { name: string; problems: string[] }): ReactNode {
  const conversation = useConversation(name);
  const { sessionKey } = conversation;
  const [limit, setLimit] = useState(SESSIONS_A_PAGE);
  const recent = useQuery("sessions.recent", { limit }, ["trace.step", "approval.requested", "session.ended"]);
  const sessions = recent.data?.sessions ?? [];
  const session = sessions.find(({ key }) => key === sessionKey);
  const [isListOpen, setListOpen] = useState(false);
  const title = session?.title ?? (conversation.entries.length > 0 ? "Chat" : "New chat");
  const isBusy = conversation.isWaiting || session?.isBusy === true;

  async function remove(): Promise<void> {
    await call("sessions.delete", { key: sessionKey });
    goTo("chat", randomName());
  }

  return (
    <div className="chat" data-list={isListOpen}>
      <title>Chat · Pulseclaw</title>
      <header className="chat-head">
        <h1>{title}</h1>
        {session && (
          <Confirm
            className="icon"
            verb="Delete"
            title="Delete this chat"
            label={<Trash2 aria-hidden />}
            onConfirm={remove}
          >
            Its messages are deleted for good.
          </Confirm>
        )}
        <button
          type="button"
          className="icon list-toggle"
          aria-label="Past chats"
          aria-expanded={isListOpen}
          onClick={() => setListOpen(!isListOpen)}
        >
          <History aria-hidden />
        </button>
        <button type="button" onClick={() => goTo("chat", randomName())}>
          <SquarePen aria-hidden /> New chat
        </button>
      </header>
      <Sessions
        sessions={sessions}
        current={sessionKey}
        onMore={sessions.length === limit ? () => setLimit(limit * 2) : undefined}
      />
      <Transcript conversation={conversation} isBusy={isBusy} problems={problems} />
      {conversation.history.data !== undefined && (
        <Composer
          sessionKey={sessionKey}
          onSend={conversation.send}
          onStop={isBusy ? async () => void (await call("chat.abort", { sessionKey })) : undefined}
        />
      )}
    </div>
  );
}

function Sessions({
  sessions,
  current,
  onMore,
}: {
  sessions: RecentSession[];
  current: string;
  onMore?(): void;
}): ReactNode {
  return (
    <nav className="sessions" aria-label="Past chats">
      <h2>Past chats</h2>
      {sessions.length === 0 && <p className="help">None yet.</p>}
      {sessions.map(({ key, title, channel, updatedAt }) => (
        <a key={key} href={linkTo("chat", key)} aria-current={key === current && "page"}>
          <span>{title}</span>
          <span className="help">{[channel, formatWhen(updatedAt)].filter(Boolean).join(" · ")}</span>
        </a>
      ))}
      {onMore && (
        <button type="button" onClick={onMore}>
          Show more
        </button>
      )}
    </nav>
  );
}

function Transcript({
  conversation,
  isBusy,
  problems,
}: {
  conversation: Conversation;
  isBusy: boolean;
  problems: string[];
}): ReactNode {
  const { history, sessionKey, entries, failure, showEarlier, send } = conversation;
  const approvals = useApprovals().data?.approvals.filter(({ caller }) => caller.sessionKey === sessionKey) ?? [];
  const action = useAction();
  // One lasting function, so that an entry is not drawn again for each word of a later one.
  const press = useRef((_data: string) => {});
  press.current = (data) => action.run(() => send(data));
  const onButton = useCallback((data: string) => press.current(data), []);

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a box that scrolls must be within the keyboard's reach
    <div className="transcript" ref={stickToEnd} role="log" aria-label="Messages" aria-busy={isBusy} tabIndex={0}>
      <div>
        {showEarlier && (
          <button
            type="button"
            className="earlier"
            disabled={action.isBusy}
            onClick={({ currentTarget }) => {
              // A browser keeps the reader's place when more appears above it, except at the very top.
              currentTarget.closest(".transcript")?.scrollBy(0, 2);
              void action.run(showEarlier);
            }}
          >
            Show earlier messages
          </button>
        )}
        <Answered query={history}>
          {() =>
            entries.length === 0 && (
              <Empty icon={MessageCircle} title="Say hello">
                The assistant can use your plugins' tools, and each answer has a trace of what they did.
              </Empty>
            )
          }
        </Answered>
        {entries.map((entry) => (
          <EntryView key={entry.key} entry={entry} sessionKey={sessionKey} onButton={onButton} />
        ))}
        {approvals.map((approval) => (
          <ApprovalCard key={approval.id} approval={approval} />
        ))}
        {isBusy && approvals.length === 0 && <Waiting>Working…</Waiting>}
        {failure && <Notice tone="bad">{failure}</Notice>}
        <Notices tone="warn" texts={problems} />
        <Outcome of={action} />
      </div>
    </div>
  );
}
