export { withFileLock } from "../files/locks.ts";
