/** Set for a supervised gateway, to a `Handover` in JSON. */
export const SUPERVISED_VARIABLE = "PULSECLAW_SUPERVISED";

/** Whether these arguments run a gateway that has no supervisor yet. Under a debugger, a breakpoint would pass for a stall. */
export function needsSupervisor([command, subcommand = "run"]: string[]): boolean {
  const runsGateway = command === "start" || (command === "gateway" && /^(?:run$|-)/.test(subcommand));
  const isDebugged = /--inspect(-brk|-wait)?(?!-)/.test([...process.execArgv, process.env.NODE_OPTIONS].join());
  return runsGateway && !isDebugged && process.env[SUPERVISED_VARIABLE] === undefined;
}
