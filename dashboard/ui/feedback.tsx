import { Component, type ReactNode } from "react";
import type { Action, Query } from "../gateway/hooks.ts";

export type Tone = "good" | "warn" | "bad" | "plain";

export function Badge({ tone, children }: { tone: Tone; children: ReactNode }): ReactNode {
  return <span className={`badge ${tone}`}>{children}</span>;
}

export function Notice({ tone, children }: { tone: Tone; children: ReactNode }): ReactNode {
  return (
    <div className={`notice ${tone}`} role={tone === "bad" ? "alert" : "status"}>
      {children}
    </div>
  );
}

export function Notices({ tone, texts }: { tone: Tone; texts: string[] }): ReactNode {
  return [...new Set(texts)].map((text) => (
    <Notice key={text} tone={tone}>
      {text}
    </Notice>
  ));
}

export function Outcome({ of: { error, done } }: { of: Action }): ReactNode {
  if (error) return <Notice tone="bad">{error.message}</Notice>;
  return done && <Notice tone="good">{done}</Notice>;
}

export const Waiting = ({ children = "Loading…" }: { children?: string }): ReactNode => (
  <p className="waiting" role="status">
    {children}
  </p>
);

/** Draws an answer once it has come, and otherwise says why there is none. */
export function Answered<Answer>({
  query,
  children,
}: {
  query: Query<Answer>;
  children(data: Answer): ReactNode;
}): ReactNode {
  if (query.data) return children(query.data);
  if (!query.error) return <Waiting />;
  return (
    <Notice tone="bad">
      <span>{query.error.message}</span>
      <button type="button" onClick={query.refresh}>
        Try again
      </button>
    </Notice>
  );
}

interface BoundaryProps {
  instead(error: Error): ReactNode;
  children: ReactNode;
}

/** Keeps a part that cannot be drawn from taking the rest with it. */
export class Boundary extends Component<BoundaryProps, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    return this.state.error ? this.props.instead(this.state.error) : this.props.children;
  }
}
