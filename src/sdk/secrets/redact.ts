const SECRET_KEY = String.raw`[\w-]{0,40}(?:token|secret|password|passwd|api[-_]?key|access[-_]?key)`;

/** In each pattern, group 1 is kept and the rest of the match is the secret. */
const PATTERNS = [
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----\s)[A-Za-z0-9+/=\s]+/g,
  /(\bBearer |\bAuthorization"?: ?"?Basic )[\w.~+/=-]{8,}/gi,
  new RegExp(String.raw`(\b${SECRET_KEY}(?:=|["']\s?:\s?["']|=["']))[^\s"'&,;]+`, "gi"),
  /(:\/\/[^\s:/@]{0,100}:)[^\s/@]{1,200}(?=@)/g,
  /(\b(?:sk|pplx|xox[abprs]|xapp)-|\b(?:gsk|ghp|npm|github_pat)_|\bAIza)[\w-]{10,}/g,
  /((?:\b|bot)\d{6,12}:)[\w-]{30,}/g,
];

/** Masks what looks like a credential: by the name before it, or by a well-known prefix. */
export function redactSensitiveText(text: string): string {
  return PATTERNS.reduce((masked, pattern) => masked.replace(pattern, "$1***"), text);
}

export const redactToolPayloadText = redactSensitiveText;
