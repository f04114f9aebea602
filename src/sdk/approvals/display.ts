import { ANSWER_LABELS, ANSWERS, type Answer } from "../../approvals/store.ts";
import type { MessagePresentation } from "../replies/presentation.ts";

const STYLES: Record<Answer, string> = { "allow-once": "success", "allow-always": "primary", deny: "danger" };

/** Buttons that answer a request with `/approve`. A request that must always be asked gets no "Always". */
export function buildExecApprovalPresentation(request: {
  approvalCommandId: string;
  ask?: string | null;
  allowedDecisions?: readonly Answer[];
}): MessagePresentation | undefined {
  const id = request.approvalCommandId.trim();
  const isOffered = (answer: Answer): boolean =>
    request.allowedDecisions?.includes(answer) ?? (answer !== "allow-always" || request.ask !== "always");
  const buttons = ANSWERS.filter(isOffered).map((answer) => {
    const command = `/approve ${id} ${answer}`;
    return {
      label: ANSWER_LABELS[answer],
      style: STYLES[answer],
      value: command,
      action: { type: "command", command },
    };
  });
  return id && buttons.length > 0 ? { blocks: [{ type: "buttons", buttons }] } : undefined;
}

/** Writes a home folder as `~`, unless a `.` or `..` in the path could lead elsewhere than it then seems to. */
export function formatApprovalDisplayPath(file: string): string {
  const written = file.trim();
  const home = /^(?:\/(?:home|Users)\/[^/]+|[a-zA-Z]:[\\/][uU]sers[\\/][^\\/]+)/.exec(written)?.[0];
  const hasDots = written.split(/[\\/]/).some((step) => step === "." || step === "..");
  return home && !hasDots ? `~${written.slice(home.length).replaceAll("\\", "/")}` : written;
}
