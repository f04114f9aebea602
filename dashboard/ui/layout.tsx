import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface PageProps {
  title: string;
  lead?: ReactNode;
  /** The way back to the list that this page is an item of. */
  back?: { href: string; label: string };
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, lead, back, actions, children }: PageProps): ReactNode {
  return (
    <div className="page">
      <title>{`${title} · Pulseclaw`}</title>
      {back && (
        <a className="back" href={back.href}>
          ← {back.label}
        </a>
      )}
      <header className="page-head">
        <div>
          <h1>{title}</h1>
          {lead && <p className="muted">{lead}</p>}
        </div>
        {actions && <div className="actions">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

export function Section({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section className="stack" aria-label={title}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}

interface RowProps {
  title: ReactNode;
  detail?: ReactNode;
  /** Makes the whole row a link. */
  href?: string;
  children?: ReactNode;
}

/** An item of `<ul className="rows">`. */
export function Row({ title, detail, href, children }: RowProps): ReactNode {
  return (
    <li className="row">
      <div className="row-text">
        <div className="row-title">{href ? <a href={href}>{title}</a> : title}</div>
        {detail && <div className="row-detail">{detail}</div>}
      </div>
      {children && <div className="actions">{children}</div>}
    </li>
  );
}

/** Names and their values. A fact with no value is left out. */
export function Facts({
  facts,
  look = "facts",
}: {
  facts: Record<string, ReactNode>;
  look?: "facts" | "figures";
}): ReactNode {
  return (
    <dl className={look}>
      {Object.entries(facts)
        .filter(([, value]) => value || value === 0)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

export function Empty({
  icon: Icon,
  title,
  children,
}: {
  icon: LucideIcon;
  title: string;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="empty">
      <Icon aria-hidden />
      <strong>{title}</strong>
      <p>{children}</p>
    </div>
  );
}

/** Text whose lines and spaces matter. */
export const Code = ({ children }: { children: string }): ReactNode => <pre className="code">{children}</pre>;

/** For a list that is only ever drawn whole, or grows at its end, an item's place is what it is known by. */
export const numbered = <Item,>(items: readonly Item[]): { key: number; item: Item }[] =>
  items.map((item, key) => ({ key, item }));
