import type { AuthEvent, AuthPrompt, OAuthAuth, OAuthCredential } from "@earendil-works/pi-ai";
import { registerLazyOAuthFlows } from "@earendil-works/pi-ai/lazy-oauth";
import { openaiCodexProvider } from "@earendil-works/pi-ai/providers/openai-codex";
import type { ProviderAuthContext } from "openclaw/plugin-sdk/provider-auth";

const SIGN_IN_TIMEOUT_MS = 15 * 60_000;
const REFRESH_TIMEOUT_MS = 14_000;

// Without this the library looks for its flows in files that a bundle does not have.
registerLazyOAuthFlows();
const oauth = openaiCodexProvider().auth.oauth as OAuthAuth;

/** By a browser on this machine, or by a code typed in on any other. */
export function signIn({ prompter, openUrl }: ProviderAuthContext): Promise<OAuthCredential> {
  const prompt = async (question: AuthPrompt): Promise<string> => {
    const { message, signal } = question;
    if (question.type !== "select") return prompter.text({ message, signal });
    const options = question.options.map(({ id, label }) => ({ value: id, label }));
    return String(await prompter.select({ message, options, initialValue: question.default }));
  };
  const notify = (event: AuthEvent): void => {
    if (event.type === "auth_url") void openUrl(event.url);
    else if (event.type === "device_code")
      void prompter.note(`Enter the code ${event.userCode} at ${event.verificationUri}`);
    else void prompter.note(event.message);
  };
  return oauth.login({ prompt, notify, signal: AbortSignal.timeout(SIGN_IN_TIMEOUT_MS) }, { agentName: "pulseclaw" });
}

export function refresh(credential: OAuthCredential): Promise<OAuthCredential> {
  return oauth.refresh(credential, AbortSignal.timeout(REFRESH_TIMEOUT_MS));
}
