import * as v from "valibot";
import { positiveInteger, setting } from "../config/setting.ts";

export const approvalTimeoutSeconds = setting(
  "approvals.timeoutSeconds",
  v.optional(v.pipe(positiveInteger, v.maxValue(86_400)), 300),
);
