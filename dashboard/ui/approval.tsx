import { ShieldQuestion } from "lucide-react";
import type { ReactNode } from "react";
import type { Answer, Approval } from "../../src/approvals/store.ts";
import { formatJson, formatWhen } from "../format.ts";
import { call } from "../gateway/connection.ts";
import { useAction, useQuery } from "../gateway/hooks.ts";
import { Outcome } from "./feedback.tsx";
import { Code } from "./layout.tsx";

const LABELS: Record<Answer, string> = { "allow-once": "Allow once", "allow-always": "Always allow", deny: "Deny" };

export const useApprovals = () => useQuery("approvals.list", {}, ["approval.requested", "approval.resolved"]);

/** Characters that hide, or turn the text around, are spelled out, so that what is read is what will run. */
const spelledOut = (text: string): string =>
  text.replace(/\p{Cf}/gu, (mark) => `\\u{${mark.codePointAt(0)?.toString(16)}}`);

export function ApprovalCard({ approval }: { approval: Approval }): ReactNode {
  const { id, title, description, action, answers, plugin, askedBy = plugin, caller, expiresAt } = approval;
  const answering = useAction();
  return (
    <article className="card approval stack" aria-label={`Approval: ${title}`}>
      <strong>
        <ShieldQuestion aria-hidden /> {spelledOut(title)}
      </strong>
      {description && <p className="verbatim">{spelledOut(description)}</p>}
      {action && <Code>{spelledOut(`${action.tool} ${formatJson(action.params)}`)}</Code>}
      <Outcome of={answering} />
      <div className="actions">
        {answers.map((decision) => (
          <button
            key={decision}
            type="button"
            className={decision === "allow-once" ? "primary" : undefined}
            disabled={answering.isBusy}
            onClick={() => answering.run(async () => void (await call("approvals.resolve", { id, decision })))}
          >
            {LABELS[decision]}
          </button>
        ))}
        <span className="help">
          Asked by {askedBy} in {caller.sessionKey}. Open until {formatWhen(expiresAt)}.
        </span>
      </div>
    </article>
  );
}
