import {
  Activity,
  Blocks,
  Cpu,
  LogOut,
  type LucideIcon,
  Menu,
  MessageCircle,
  Radio,
  ScrollText,
  ShieldCheck,
  Sparkles,
  SunMoon,
  Wrench,
} from "lucide-react";
import { type ComponentType, lazy, type ReactNode, Suspense, useState } from "react";
import { FILES_PATH } from "../src/dashboard/place.ts";
import { ChatPage } from "./chat/page.tsx";
import { capitalized } from "./format.ts";
import { connection } from "./gateway/connection.ts";
import { useAction, useQuery } from "./gateway/hooks.ts";
import { signedOut, signIn, signOut } from "./gateway/session.ts";
import { linkTo, type PageProps, route } from "./route.ts";
import { useStore } from "./store.ts";
import { nextTheme, theme } from "./theme.ts";
import { useApprovals } from "./ui/approval.tsx";
import { Form, Input } from "./ui/controls.tsx";
import { Boundary, Notice, Waiting } from "./ui/feedback.tsx";
import { Code, Page } from "./ui/layout.tsx";

const PAGES = new Map<string, [LucideIcon, ComponentType<PageProps>]>([
  ["chat", [MessageCircle, ChatPage]],
  ["plugins", [Blocks, lazy(() => import("./plugins/page.tsx"))]],
  ["tools", [Wrench, lazy(() => import("./pages/tools.tsx"))]],
  ["traces", [Activity, lazy(() => import("./pages/traces.tsx"))]],
  ["models", [Cpu, lazy(() => import("./pages/models.tsx"))]],
  ["capabilities", [Sparkles, lazy(() => import("./pages/capabilities.tsx"))]],
  ["channels", [Radio, lazy(() => import("./pages/channels.tsx"))]],
  ["approvals", [ShieldCheck, lazy(() => import("./pages/approvals.tsx"))]],
  ["logs", [ScrollText, lazy(() => import("./pages/logs.tsx"))]],
]);

export function App(): ReactNode {
  const outside = useStore(signedOut);
  return outside ? <SignIn why={outside.why} /> : <Shell />;
}

const Brand = (): ReactNode => (
  <span className="brand">
    <img src={`${FILES_PATH}/icon.svg`} alt="" /> Pulseclaw
  </span>
);

function SignIn({ why }: { why?: string }): ReactNode {
  const signing = useAction();
  const problem = signing.error?.message ?? why;
  return (
    <main className="sign-in">
      <Form className="card stack" onSubmit={({ token = "" }) => signing.run(() => signIn({ token: token.trim() }))}>
        <Brand />
        <h1>Sign in</h1>
        {problem && <Notice tone="bad">{problem}</Notice>}
        <p className="muted">Run this where the gateway runs, and open the link that it prints.</p>
        <Code>pulseclaw dashboard</Code>
        <Input label="Or enter the gateway's token" name="token" type="password" required />
        <button type="submit" className="primary" disabled={signing.isBusy}>
          Sign in
        </button>
      </Form>
    </main>
  );
}

function Sidebar({ current }: { current: string }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const [hello, look] = [useStore(connection), useStore(theme)];
  const counts: Record<string, number | undefined> = {
    approvals: useApprovals().data?.approvals.length,
    channels: useQuery("pairing.list", {}, ["pairing.requested", "pairing.approved"]).data?.requests.length,
  };
  return (
    <header className="sidebar" data-open={isOpen}>
      <Brand />
      <button
        type="button"
        className="icon menu"
        aria-label="Menu"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        <Menu aria-hidden />
      </button>
      <nav aria-label="Pages">
        {[...PAGES].map(([name, [Icon]]) => (
          <a key={name} href={linkTo(name)} aria-current={name === current && "page"} onClick={() => setOpen(false)}>
            <Icon aria-hidden /> {capitalized(name)}
            {Boolean(counts[name]) && <span className="count">{counts[name]}</span>}
          </a>
        ))}
      </nav>
      <div className="sidebar-foot">
        <span className="help">{hello && `Version ${hello.server.pulseclaw}`}</span>
        <button
          type="button"
          className="icon"
          aria-label={`Theme: ${look}`}
          title={`Theme: ${look}`}
          onClick={nextTheme}
        >
          <SunMoon aria-hidden />
        </button>
        <button type="button" className="icon" aria-label="Sign out" title="Sign out" onClick={() => signOut()}>
          <LogOut aria-hidden />
        </button>
      </div>
    </header>
  );
}

const broken = (error: Error): ReactNode => (
  <Page title="This page could not be drawn">
    <Notice tone="bad">
      <span>{error.message}</span>
      <button type="button" onClick={() => location.reload()}>
        Reload
      </button>
    </Notice>
  </Page>
);

const Missing = (): ReactNode => <Page title="There is no such page">Choose one from the menu.</Page>;

/** Each place starts afresh, as a page of its own would: at the top, and with the keyboard in it. */
const takeFocus = (main: HTMLElement | null): void => main?.focus();

function Shell(): ReactNode {
  const [name = "chat", ...parts] = useStore(route);
  const isOnline = useStore(connection) !== undefined;
  const Current = PAGES.get(name)?.[1] ?? Missing;
  return (
    <div className="shell">
      <Sidebar current={name} />
      <main key={name === "logs" ? name : linkTo(name, parts[0] ?? "")} ref={takeFocus} tabIndex={-1}>
        {!isOnline && (
          <p className="offline" role="status">
            The gateway is not answering. Reconnecting…
          </p>
        )}
        <Boundary instead={broken}>
          <Suspense fallback={<Waiting />}>
            <Current parts={parts} />
          </Suspense>
        </Boundary>
      </main>
    </div>
  );
}
