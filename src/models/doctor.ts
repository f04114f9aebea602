import type { Check } from "../doctor/check.ts";
import { defaultModelRef } from "./choose.ts";
import { modelProblems } from "./status.ts";

/** A gateway that only serves tools needs no model, so having none is a mere warning. */
export const checkModels: Check = async (host) => {
  const level = (await defaultModelRef(host)) ? "error" : "warning";
  return (await modelProblems(host)).map((problem) => ({ level, problem }));
};
