// A plugin that tries an import which may be missing tells so by Node's code, and lets any other error through.

import { isProblem } from "../../core/errors.ts";

/** What Node says of a subpath that a package does not export. */
export const NO_SUCH_SUBPATH = "ERR_PACKAGE_PATH_NOT_EXPORTED";

/** A missing import with Node's code in place of ours. Any other error is returned as it is. */
export const withNodeCode = (error: unknown, code: string): unknown =>
  isProblem(error, "IMPORT_MISSING") ? Object.assign(new Error(error.message, { cause: error }), { code }) : error;

/** The same error as it was, for when no plugin has caught it. */
export const withoutNodeCode = (error: unknown): unknown =>
  error instanceof Error && isProblem(error.cause, "IMPORT_MISSING") && error.cause.message === error.message
    ? error.cause
    : error;
