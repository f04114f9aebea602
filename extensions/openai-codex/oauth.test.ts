import { expect, it, onTestFinished, vi } from "vitest";
import { json, startVendor } from "../../test/models/vendor-server.ts";
import { signIn } from "./oauth.ts";

it("signs in with a code typed in on another machine", async () => {
  const claims = { "https://api.openai.com/auth": { chatgpt_account_id: "account-7" } };
  const access = `e30.${Buffer.from(JSON.stringify(claims)).toString("base64")}.sig`;
  const vendor = await startVendor();
  vendor.next(
    json({ device_auth_id: "device", user_code: "ABCD-1234", interval: "0" }),
    json({ authorization_code: "code", code_verifier: "verifier" }),
    json({ access_token: access, refresh_token: "refresh", expires_in: 3600 }),
  );
  const realFetch = fetch;
  vi.stubGlobal("fetch", (url, init) => realFetch(vendor.url + new URL(url).pathname, init));
  onTestFinished(() => {
    vi.unstubAllGlobals();
    vendor.close();
  });

  const notes = [];
  const prompter = { select: async () => "device_code", note: async (text) => notes.push(text) };
  expect(await signIn({ prompter })).toMatchObject({ access, refresh: "refresh", accountId: "account-7" });
  expect(notes).toEqual([expect.stringContaining("ABCD-1234")]);
});
