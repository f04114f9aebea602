import type { Config } from "../../config/setting.ts";
import { Problem } from "../../core/errors.ts";
import type { Awaitable, Fields } from "../../core/values.ts";
import type { AuthProfileCredential, ProviderAuthMethod, ProviderAuthResult, WizardPrompter } from "./types.ts";

/** People paste keys with quotes around them, or the whole `export NAME=…` line. */
export function normalizeApiKeyInput(raw: string): string {
  const value = raw
    .trim()
    .replace(/^(?:export\s+\w+|[A-Z][A-Z\d]*(?:_[A-Z\d]+)+)\s*=\s*/, "")
    .replace(/;$/, "");
  return value.replace(/^(["'`])(.*)\1$/s, "$2").trim();
}

export function validateApiKeyInput(raw: string): string | undefined {
  const key = normalizeApiKeyInput(raw);
  if (key === "") return "The key is empty.";
  return /[^\x20-\x7e]/.test(key) ? "A key is one line of plain ASCII. Copy it again." : undefined;
}

export function formatApiKeyPreview(key: string): string {
  return key.length < 16 ? "…" : `${key.slice(0, 4)}…${key.slice(-4)}`;
}

export function buildApiKeyCredential(provider: string, key: string, metadata?: Fields): AuthProfileCredential {
  return { type: "api_key", provider, key, ...(metadata && { metadata }) };
}

export interface ApiKeyQuestion {
  token?: string;
  tokenProvider?: string;
  expectedProviders: string[];
  envLabel: string;
  promptMessage: string;
  noteMessage?: string;
  noteTitle?: string;
  prompter: WizardPrompter;
  normalize?(raw: string): string;
  validate?(raw: string): string | undefined;
  setCredential?(apiKey: string): Awaitable<void>;
}

async function askForKey(question: ApiKeyQuestion): Promise<string> {
  const { prompter, envLabel, promptMessage, noteMessage, noteTitle, validate = validateApiKeyInput } = question;
  if (noteMessage) await prompter.note(noteMessage, noteTitle);
  const inEnvironment = process.env[envLabel]?.trim();
  if (inEnvironment) {
    const message = `Use the key in ${envLabel} (${formatApiKeyPreview(inEnvironment)})?`;
    if (await prompter.confirm({ message, initialValue: true })) return inEnvironment;
  }
  return prompter.text({ message: promptMessage, validate, sensitive: true });
}

/** Takes the key from the command line, or else from the environment if the person agrees, or else asks for it. */
export async function ensureApiKeyFromOptionEnvOrPrompt(question: ApiKeyQuestion): Promise<string> {
  const {
    token,
    tokenProvider = "",
    expectedProviders,
    normalize = normalizeApiKeyInput,
    validate = validateApiKeyInput,
  } = question;
  const isGiven = token && expectedProviders.some((id) => id.toLowerCase() === tokenProvider.toLowerCase());
  const raw = isGiven ? token : await askForKey(question);
  const complaint = validate(raw);
  if (complaint) throw new Problem("BAD_INPUT", complaint);
  const apiKey = normalize(raw);
  await question.setCredential?.(apiKey);
  return apiKey;
}

/** The same, with the prompter of a sign-in's context. The key is always stored as text. */
export async function captureProviderApiKey(
  { prompter }: { prompter: WizardPrompter },
  question: Omit<ApiKeyQuestion, "prompter">,
): Promise<{ apiKey: string; input: string }> {
  const apiKey = await ensureApiKeyFromOptionEnvOrPrompt({ ...question, prompter });
  return { apiKey, input: apiKey };
}

export function hasUsableOAuthCredential(
  credential: AuthProfileCredential | undefined,
  { now = Date.now(), refreshMarginMs = 5 * 60_000 } = {},
): boolean {
  return credential?.type === "oauth" && credential.access.trim() !== "" && credential.expires - refreshMarginMs > now;
}

export interface ApiKeyAuthOptions {
  providerId: string;
  methodId: string;
  label: string;
  hint?: string;
  optionKey?: string;
  flagName?: string;
  envVar: string;
  promptMessage?: string;
  noteMessage?: string;
  noteTitle?: string;
  profileId?: string;
  profileIds?: string[];
  metadata?: Fields;
  /** As `provider/model`. It becomes the default model where none is set. */
  defaultModel?: string;
  applyConfig?(config: Config): Config;
}

/** Signing in with an API key, which is stored under the state folder. */
export function createProviderApiKeyAuthMethod(options: ApiKeyAuthOptions): ProviderAuthMethod {
  const { providerId, methodId, label, hint, envVar, defaultModel, promptMessage = label } = options;
  const { profileId = `${providerId}:default`, profileIds = [profileId] } = options;
  return {
    id: methodId,
    label,
    hint,
    kind: "api_key",
    envVar,
    defaultModel,
    async run({ opts = {}, prompter, config }) {
      const token = (opts[options.optionKey ?? ""] ?? opts.token) as string | undefined;
      const given = { token, tokenProvider: providerId, expectedProviders: [providerId] };
      const key = await ensureApiKeyFromOptionEnvOrPrompt({
        ...options,
        ...given,
        envLabel: envVar,
        promptMessage,
        prompter,
      });
      const profiles = profileIds.map((id) => ({
        profileId: id,
        credential: buildApiKeyCredential(id.split(":")[0] || providerId, key, options.metadata),
      }));
      return { profiles, defaultModel, configPatch: options.applyConfig?.(config) };
    },
  };
}

export interface OAuthOutcome extends Omit<ProviderAuthResult, "profiles"> {
  providerId: string;
  access: string;
  refresh?: string | null;
  expires?: number | null;
  email?: string | null;
  credentialExtra?: Fields;
}

export function buildOauthProviderAuthResult(outcome: OAuthOutcome): ProviderAuthResult {
  const {
    providerId: provider,
    access,
    refresh,
    expires,
    email,
    credentialExtra,
    configPatch,
    defaultModel,
    notes,
  } = outcome;
  const lifetime = { refresh: refresh ?? "", expires: expires ?? Number.MAX_SAFE_INTEGER };
  const credential = {
    type: "oauth" as const,
    provider,
    access,
    ...lifetime,
    email: email ?? undefined,
    ...credentialExtra,
  };
  return {
    profiles: [{ profileId: `${provider}:${email ?? "default"}`, credential }],
    configPatch,
    defaultModel,
    notes,
  };
}

export function generatePkceVerifierChallenge(): { verifier: string; challenge: string } {
  const { createHash, randomBytes } = process.getBuiltinModule("node:crypto");
  const verifier = randomBytes(32).toString("base64url");
  return { verifier, challenge: createHash("sha256").update(verifier).digest("base64url") };
}

export const toFormUrlEncoded = (fields: Record<string, string>): string => new URLSearchParams(fields).toString();
