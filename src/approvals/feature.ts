import type { ApprovalDemand } from "../core/hook-events.ts";
import type { Entry } from "../core/registry.ts";
import type { Undo } from "../core/scope.ts";
import type { Host } from "../host/host.ts";
import { ANSWERS, type Answer } from "./store.ts";

export function addApprovals(host: Host): void {
  const desk = async () => (await import("./desk.ts")).deskOf(host);
  const methods = (): Promise<typeof import("./methods.ts")> => import("./methods.ts");

  host.scope.add("approver", {
    async ask({ demand, askedBy, action, caller, signal }) {
      const { title, description, timeoutMs } = demand;
      // The request stays the gateway's, since a plugin may answer those that it owns.
      const origin = { plugin: host.scope.id, askedBy };
      const question = { ...origin, title, description, action, caller, answers: answersTo(demand) };
      return (await desk()).ask(question, signal, timeoutMs);
    },
  });
  host.scope.add("command", {
    name: "approve",
    description: "List or answer the requests that wait for approval",
    acceptsArgs: true,
    // It checks the sender itself, so that its refusal can say how to become an approver.
    access: "anyone",
    immediate: true,
    run: async (call) => (await import("./chat-command.ts")).runApproveCommand(host, call),
  });
  host.scope.add("method", { name: "approvals.list", handle: async () => (await methods()).listApprovals(host) });
  host.scope.add("method", {
    name: "approvals.resolve",
    handle: async (params) => (await methods()).resolveApproval(host, params),
  });

  const caughtUp = new WeakSet<Entry>();
  const catchUp = (): void => {
    for (const listener of host.registry.list("approvalListener").filter((entry) => !caughtUp.has(entry))) {
      caughtUp.add(listener);
      desk()
        .then((opened) => opened.catchUp(listener))
        .catch(host.scope.log.error);
    }
  };
  let stopWatching: Undo | undefined;
  host.scope.add("service", {
    id: "approvals",
    start() {
      stopWatching = host.registry.onChange("approvalListener", catchUp);
      catchUp();
    },
    stop: () => stopWatching?.(),
  });
}

/** Only a plugin that hears the answer can remember an "always", and a person can always say no. */
function answersTo({ allowedDecisions = ANSWERS, onResolution }: ApprovalDemand): Answer[] {
  const mayOffer = (answer: Answer): boolean =>
    allowedDecisions.includes(answer) && (answer === "allow-once" || !!onResolution);
  return ANSWERS.filter((answer) => answer === "deny" || mayOffer(answer));
}
