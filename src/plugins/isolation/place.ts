import type { OwnProcess } from "./confinement.ts";

export function describePlace(isolation: OwnProcess | undefined): string {
  if (!isolation) return "the gateway's process";
  const under = {
    node: "Node's permission model, with no OS sandbox",
    sandbox: "Node's permission model and bubblewrap",
  };
  return `a process of its own${isolation.enforcement ? `, under ${under[isolation.enforcement]}` : ""}`;
}
