import type { KeyPath } from "./key-path.ts";

// Apart from the other work on secrets, so that the dashboard can use it in a browser.

const SECRET_NAME =
  /(token|secret|password|passwd|passphrase|credentials?|authorization|cookie|(api|access|private|secret|signing|encrypt|aes)[-_]?keys?|[-_]key|serviceAccount)$/i;

export const isSecretName = (name: string): boolean => SECRET_NAME.test(name);

/** The items of a list go by the name of the list. */
export const isSecretPath = (path: KeyPath): boolean =>
  isSecretName(path.findLast((key) => typeof key === "string") ?? "");
