import * as v from "valibot";
import { parseInput } from "../core/input.ts";
import type { Fields } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import { deskOf } from "./desk.ts";
import { ANSWERS, type Approval } from "./store.ts";

const resolution = v.object({ id: v.string(), decision: v.picklist(ANSWERS) });

export async function listApprovals(host: Host): Promise<{ approvals: Approval[] }> {
  return { approvals: await deskOf(host).store.pending() };
}

export async function resolveApproval(host: Host, params: Fields): Promise<{ approval: Approval }> {
  const { id, decision } = parseInput(resolution, params, "The answer");
  return { approval: await deskOf(host).resolve(id, decision, "operator") };
}
