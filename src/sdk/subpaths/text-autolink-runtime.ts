export { isAutoLinkedFileRef } from "../text/html.ts";
