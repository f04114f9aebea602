export const ERROR_CODES = [
  "BAD_INPUT",
  "CANCELLED",
  "CONFIG_INVALID",
  "CONFLICT",
  "IMPORT_MISSING",
  "INSTALL_FAILED",
  "LIMIT_EXCEEDED",
  "NOT_CONFIGURED",
  "NOT_FOUND",
  "PLUGIN_FAILED",
  "PLUGIN_INVALID",
  "REFUSED",
  "STORE_FAILED",
  "TIMED_OUT",
  "UNAUTHORIZED",
  "UNREACHABLE",
  "UNSUPPORTED",
  "UPSTREAM_FAILED",
] as const;

export type ErrorCode = (typeof ERROR_CODES)[number];

export interface ProblemDetails {
  /** What the reader can do about it, as a sentence. */
  fix?: string;
  cause?: unknown;
}

/** An error written for a person: it names the plugin or file and the cause, then the fix. */
export class Problem extends Error {
  override readonly name: string = "Problem";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, what: string, { fix, cause }: ProblemDetails = {}) {
    super(fix ? `${asSentence(what)} ${fix}` : what, cause === undefined ? undefined : { cause });
    this.code = code;
  }
}

const asSentence = (text: string): string => (/[.!?]$/.test(text) ? text : `${text}.`);

export function isProblem(error: unknown, code?: ErrorCode): error is Problem {
  return error instanceof Problem && (code === undefined || error.code === code);
}

/** The text of anything that code can throw. */
export function messageOf(error: unknown): string {
  if (typeof error !== "object" || error === null) return String(error);
  if ("message" in error && typeof error.message === "string") return error.message;
  return process.getBuiltinModule("node:util").inspect(error, { breakLength: Number.POSITIVE_INFINITY });
}

/** For logs: a surprise keeps its stack, and a problem has already said all that helps. */
export function detailsOf(error: unknown): string {
  return error instanceof Error && !isProblem(error) && error.stack ? error.stack : messageOf(error);
}

/** The `code` of a system error, such as `ENOENT`. */
export function systemCodeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}
