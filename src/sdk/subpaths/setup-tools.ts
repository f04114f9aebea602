export { formatCliCommand, formatDocsLink } from "../setup/wording.ts";
