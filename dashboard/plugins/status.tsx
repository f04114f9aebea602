import type { ReactNode } from "react";
import type { PluginRecord } from "../../src/plugins/record.ts";
import { Badge } from "../ui/feedback.tsx";

export function Status({ plugin: { status, warnings } }: { plugin: PluginRecord }): ReactNode {
  if (status === "error") return <Badge tone="bad">failed</Badge>;
  if (status === "disabled") return <Badge tone="plain">off</Badge>;
  return warnings.length > 0 ? <Badge tone="warn">has warnings</Badge> : <Badge tone="good">running</Badge>;
}
