import { expect, it } from "vitest";
import { routeOf } from "./route.ts";

const from = (id, kind = "direct", accountId = "default") => ({ channel: "chat", accountId, peer: { kind, id } });

it.each([
  [undefined, "agent:main:chat:direct:Ann"],
  ["main", "agent:main:main"],
  ["per-peer", "agent:main:direct:Ann"],
  ["per-account-channel-peer", "agent:main:chat:default:direct:Ann"],
])("dmScope %s gives %s, and leaves groups alone", (dmScope, key) => {
  expect(routeOf({ session: { dmScope } }, from("Ann")).sessionKey).toBe(key);
  expect(routeOf({ session: { dmScope } }, from("7", "group")).sessionKey).toBe("agent:main:chat:group:7");
});

it("joins linked identities, and keeps out a sender whose id is the link's name", () => {
  const config = { session: { dmScope: "per-peer", identityLinks: { ann: ["chat:17"] } } };
  expect(routeOf(config, from("17")).sessionKey).toBe("agent:main:direct:ann");
  expect(routeOf(config, from("ann")).sessionKey).not.toBe("agent:main:direct:ann");
});

it("picks the most specific binding, wherever it is in the list", () => {
  const config = {
    agents: { list: ["home", "any", "work", "vip"].map((id) => ({ id })) },
    bindings: [
      { agentId: "any", match: { channel: "chat", accountId: "*" } },
      { agentId: "work", match: { channel: "chat", accountId: "office" } },
      { agentId: "vip", match: { channel: "chat", accountId: "*", peer: { kind: "direct", id: 42 } } },
    ],
  };
  const addresses = [
    from("42", "direct", "office"),
    from("1", "direct", "office"),
    from("42", "group"),
    { ...from("1"), channel: "other" },
  ];
  expect(addresses.map((address) => routeOf(config, address).agentId)).toEqual(["vip", "work", "any", "home"]);
});

it("refuses a binding to an agent that does not exist", () => {
  expect(() => routeOf({ bindings: [{ agentId: "typo", match: { channel: "chat" } }] }, from("1"))).toThrow(
    'no agent "typo"',
  );
});
