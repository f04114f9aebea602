import type { ApprovalListener } from "../../approvals/desk.ts";
import type { Undo } from "../../core/scope.ts";
import { currentLink } from "../../dialects/link.ts";
import type { HostCalls } from "../../host/plugin-calls.ts";

type Calls = HostCalls["approvals"];

const calls = (): Calls => currentLink().host.approvals;

/** Asks a person and waits for the answer. A restart cancels the request. */
export const askApproval: Calls["ask"] = (request) => calls().ask(request);

/** Asks a person without waiting. The request and its `payload` survive restarts, for a week by default. */
export const storeApproval: Calls["store"] = (request) => calls().store(request);

/** This plugin's requests that have no answer yet. */
export const listApprovals: Calls["list"] = () => calls().list();

/** Answers one of this plugin's requests. Only a person with authority approves; the session that asked may cancel. */
export const answerApproval: Calls["answer"] = (id, answer, by) => calls().answer(id, answer, by);

/** Gives the answer to a stored request, with its payload, exactly once. */
export const takeApproval: Calls["take"] = (id) => calls().take(id);

/** Whether the user's `tools.exec` settings let a shell command, or a program with its arguments, run unasked. */
export const judgeCommand: Calls["judgeCommand"] = (command, place) => calls().judgeCommand(command, place);

/**
 * Calls `answered` when a stored request is answered in a chat, on the command line or over the gateway, and at start
 * for those that were answered meanwhile. The text that it returns is sent to the chat that asked.
 */
export function onApprovalAnswered(answered: ApprovalListener["answered"]): Undo {
  return currentLink().add("approvalListener", { answered });
}
