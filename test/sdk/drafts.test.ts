// Drafts that show a turn's progress and give way to its answer, and the cutting of styled text.
import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { deliverFinalizableDraftPreview } from "../../src/sdk/subpaths/channel-lifecycle.ts";
import {
  createChannelProgressDraftCompositor,
  createFinalizableDraftLifecycle,
  createLivePreviewLifecycle,
} from "../../src/sdk/subpaths/channel-outbound.ts";
import { getMarkdownTableSource } from "../../src/sdk/subpaths/markdown-table-runtime.ts";
import {
  markdownToIR,
  markdownToIRWithMeta,
  renderMarkdownIRChunksWithinLimit,
  renderMarkdownWithMarkers,
} from "../../src/sdk/subpaths/text-chunking.ts";

afterEach(() => vi.useRealTimers());

/** A chat that holds one draft, and the steps by which an answer can reach it. */
function chatWithDraft({ editFails = false, sendFails = false, canEdit = true, retains = false } = {}) {
  const messages = new Map([["draft", "Work…"]]);
  const draft = { id: () => "draft", flush: async () => {}, clear: async () => void messages.delete("draft") };
  const adapter = {
    buildFinalEdit: (text) => (canEdit ? text : undefined),
    editFinal: async (id, text) => (editFails ? Promise.reject(new Error("no edit")) : void messages.set(id, text)),
    handlePreviewEditError: () => (retains ? "retain" : "fallback"),
  };
  const deliverNormally = async (text) =>
    sendFails ? Promise.reject(new Error("no send")) : void messages.set(`new ${text}`, text);
  return { draft, adapter, deliverNormally, shown: () => [...messages.values()] };
}

test.each([
  [{}, "preview-finalized", ["Done"]],
  [{ canEdit: false }, "normal-delivered", ["Done"]],
  [{ editFails: true }, "normal-delivered", ["Done"]],
  [{ editFails: true, retains: true }, "normal-skipped", ["Work…"]],
])("an answer replaces its draft: %j", async (how, kind, shown) => {
  const chat = chatWithDraft(how);
  expect(await deliverFinalizableDraftPreview({ ...chat, kind: "final", payload: "Done" })).toBe(kind);
  expect(chat.shown()).toEqual(shown);
});

test("every part that was accepted stays in the chat, and a draft stays if nothing replaced it", async () => {
  const flags = { editFails: fc.boolean(), sendFails: fc.boolean(), canEdit: fc.boolean() };
  const property = fc.asyncProperty(fc.record(flags), fc.integer({ min: 1, max: 3 }), async (how, count) => {
    const chat = chatWithDraft(how);
    const preview = createLivePreviewLifecycle({ draft: chat.draft });
    const accepted = [];
    for (let part = 1; part <= count; part++) {
      const payload = `part ${part}`;
      await preview.deliver({ ...chat, kind: "final", payload }).then(
        () => accepted.push(payload),
        () => {},
      );
    }
    await preview.cleanup();
    expect(chat.shown()).toEqual(accepted.length > 0 ? accepted : ["Work…"]);
    expect(preview.finalFailed).toBe(accepted.length === 0);
  });
  await fc.assert(property, { seed: 1 });
});

test("a draft whose deletion failed is deleted at the next cleanup", async () => {
  let id = "m1";
  const deleteMessage = vi.fn().mockRejectedValueOnce(new Error("busy"));
  const draft = createFinalizableDraftLifecycle({
    ...{ throttleMs: 0, state: { stopped: false, final: false }, warn() {}, warnPrefix: "draft", deleteMessage },
    sendOrEditStreamMessage: async () => true,
    readMessageId: () => id,
    clearMessageId() {
      id = undefined;
    },
    isValidMessageId: (given) => typeof given === "string",
  });
  await draft.clear();
  await draft.cleanupPending();
  await draft.cleanupPending();
  expect(deleteMessage.mock.calls).toEqual([["m1"], ["m1"]]);
});

test("a progress draft waits for slow work, keeps one line for each call, and ends with the answer", async () => {
  vi.useFakeTimers();
  const shown = [];
  const entry = { streaming: { progress: { toolProgress: true, label: "Busy" } } };
  const draft = createChannelProgressDraftCompositor({
    entry,
    mode: "progress",
    active: true,
    update: (text) => shown.push(text),
  });
  await draft.pushItemEvent({ itemId: "1", name: "read", status: "running" });
  await draft.pushItemEvent({ itemId: "2", name: "message", status: "running" });
  expect(shown).toEqual([]);
  await vi.runAllTimersAsync();
  await draft.pushItemEvent({ itemId: "1", name: "read", status: "failed" });
  draft.markFinalReplyStarted();
  await draft.pushItemEvent({ itemId: "3", name: "exec", status: "running" });
  expect(shown).toEqual(["Busy\n• read", "Busy\n• read: failed"]);
});

test("styled text is cut to fit as it is rendered, and no word is lost", () => {
  const markup = {
    styleMarkers: { bold: { open: "<b>", close: "</b>" } },
    escapeText: (text) => text.replaceAll("&", "&amp;"),
  };
  const words = fc.array(fc.constantFrom("plain", "**bold words here**", "a&b&c", "😀", "\n\n"), { maxLength: 60 });
  const property = fc.property(words, fc.integer({ min: 20, max: 80 }), (parts, limit) => {
    const ir = markdownToIR(parts.join(" "));
    const renderChunk = (chunk) => renderMarkdownWithMarkers(chunk, markup);
    const chunks = renderMarkdownIRChunksWithinLimit({
      ir,
      limit,
      renderChunk,
      measureRendered: (text) => text.length,
    });
    for (const { rendered } of chunks) expect(rendered.length).toBeLessThanOrEqual(limit);
    const bare = (text) => text.replaceAll(/\s/g, "");
    expect(bare(chunks.map(({ source }) => source.text).join(""))).toBe(bare(ir.text));
  });
  fc.assert(property, { seed: 1 });
});

test("a table knows where it stands, also in a quote", () => {
  const markdown = "a | b\n--- | ---\n1 | 2\n\ntext\n\n> | a | b |\n> |---|---|\n> | 3 | 4 |\n\nend";
  const sources = markdownToIRWithMeta(markdown, { tableMode: "block" }).tables.map(getMarkdownTableSource);
  expect(sources.map(({ start, end }) => markdown.slice(start, end))).toEqual([
    "a | b\n--- | ---\n1 | 2",
    "| a | b |\n> |---|---|\n> | 3 | 4 |",
  ]);
});
