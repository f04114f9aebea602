import { download } from "../../../media/download.ts";

export function mediaRuntime() {
  return { download };
}
