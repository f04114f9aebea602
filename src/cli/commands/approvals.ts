import type { Command } from "commander";
import { describeApproval, describeOutcome } from "../../approvals/describe.ts";
import type { Answer, Approval } from "../../approvals/store.ts";
import { callMethod, findGateway } from "../context.ts";
import { print, show } from "../output.ts";

export function define(approvals: Command): void {
  approvals
    .command("list")
    .description("Show what is waiting for a person")
    .option("--json", "print JSON")
    .action(async (options: { json?: boolean }) => {
      const listing = await callMethod<{ approvals: Approval[] }>("approvals.list");
      show(listing, options, () => [
        listing.approvals.map(describeApproval).join("\n\n") || "Nothing is waiting for approval.",
      ]);
    });

  approvals
    .command("approve <id>")
    .description("Let a request go ahead")
    .option("--always", "for a plugin that can remember the choice")
    .action((id: string, { always }: { always?: boolean }) => answer(id, always ? "allow-always" : "allow-once"));

  approvals
    .command("deny <id>")
    .description("Refuse a request")
    .action((id: string) => answer(id, "deny"));
}

async function answer(id: string, decision: Answer): Promise<void> {
  const { approval } = await callMethod<{ approval: Approval }>("approvals.resolve", { id, decision });
  print(describeOutcome(approval, decision !== "deny"));
  if (!approval.isAwaited && !(await findGateway()))
    print("No gateway is running, so it takes effect when one starts.");
}
