import { SIGN_IN_PATH } from "../../src/dashboard/place.ts";
import { Store } from "../store.ts";
import { connect, disconnect } from "./connection.ts";

// Unlike a cookie, this is not sent to plugins' routes, or to other ports of this machine.
const PASS_KEY = "pulseclaw.pass";

/** Set while this browser is not signed in. */
export const signedOut = new Store<{ why?: string } | undefined>(undefined);

function forgetPass(why?: string): void {
  localStorage.removeItem(PASS_KEY);
  disconnect();
  signedOut.set({ why });
}

/** The gateway voids the pass, so that no copy of it works either. */
export async function signOut(): Promise<void> {
  const body = JSON.stringify({ pass: localStorage.getItem(PASS_KEY) });
  forgetPass();
  const response = await fetch(SIGN_IN_PATH, { method: "DELETE", body, keepalive: true }).catch(() => undefined);
  if (response?.ok) return;
  signedOut.set({ why: "This browser has forgotten its pass, but the gateway could not be told to void it." });
}

function resume(whyNot?: string): void {
  const pass = localStorage.getItem(PASS_KEY);
  signedOut.set(pass ? undefined : { why: whyNot });
  if (pass) connect(pass, () => forgetPass("This browser's sign-in has ended."));
}

export async function signIn(proof: { code: string } | { token: string }): Promise<void> {
  const response = await fetch(SIGN_IN_PATH, { method: "POST", body: JSON.stringify(proof) });
  const { pass, error } = await response.json();
  if (!response.ok) throw new Error(error.message);
  localStorage.setItem(PASS_KEY, pass);
  resume();
}

/** Takes the code out of the address bar before anything else is done with it. */
function followLink(): boolean {
  const code = /^#code=(.*)/.exec(location.hash)?.[1];
  if (code === undefined) return false;
  history.replaceState(null, "", "/");
  signIn({ code }).catch((error: Error) => resume(error.message));
  return true;
}

export function startSession(): void {
  addEventListener("hashchange", followLink);
  addEventListener("storage", ({ key, newValue }) => key === PASS_KEY && (newValue ? resume() : forgetPass()));
  if (!followLink()) resume();
}
