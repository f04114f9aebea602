import { ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import { ApprovalCard, useApprovals } from "../ui/approval.tsx";
import { Answered } from "../ui/feedback.tsx";
import { Empty, Page } from "../ui/layout.tsx";

export default function ApprovalsPage(): ReactNode {
  return (
    <Page title="Approvals" lead="What waits for a person to agree, from every chat and workflow.">
      <Answered query={useApprovals()}>
        {({ approvals }) =>
          approvals.length > 0 ? (
            approvals.map((approval) => <ApprovalCard key={approval.id} approval={approval} />)
          ) : (
            <Empty icon={ShieldCheck} title="Nothing waits for you">
              When a plugin or a workflow asks before it acts, the question appears here.
            </Empty>
          )
        }
      </Answered>
    </Page>
  );
}
