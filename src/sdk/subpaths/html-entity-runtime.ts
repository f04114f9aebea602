export { decodeHtmlEntities } from "../text/html.ts";
