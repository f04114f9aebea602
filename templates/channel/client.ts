const API_URL = "https://chat.example.com/api";

/** Sends one message. The `status` on its error tells the gateway whether to try again. */
export async function postMessage(token: string, to: string, text: string): Promise<void> {
  const response = await fetch(`${API_URL}/messages`, {
    method: "POST",
    headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
    body: JSON.stringify({ to, text }),
  });
  const { ok, status } = response;
  if (!ok) throw Object.assign(new Error(`My Plugin answered ${status}: ${await response.text()}`), { status });
}
