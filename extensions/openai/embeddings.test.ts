import { expect, it, onTestFinished } from "vitest";
import { json, startVendor } from "../../test/models/vendor-server.ts";
import { embeddings } from "./embeddings.ts";

it("gives one vector for each text, in their order", async () => {
  const vendor = await startVendor(() =>
    json({
      data: [
        { index: 1, embedding: [2] },
        { index: 0, embedding: [1] },
      ],
    }),
  );
  onTestFinished(vendor.close);
  const { provider } = await embeddings.create({ model: "", remote: { baseUrl: vendor.url, apiKey: "key" } });
  expect(await provider.embedBatch(["one", "two"])).toEqual([[1], [2]]);
  expect(vendor.last).toMatchObject({
    path: "/embeddings",
    headers: { authorization: "Bearer key" },
    body: { model: "text-embedding-3-small", input: ["one", "two"] },
  });
});
