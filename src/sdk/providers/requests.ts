// Requests to a vendor that go through the guard against private addresses.

import { Problem } from "../../core/errors.ts";
import { fetchWithSsrFGuard, type SsrFPolicy } from "../network/ssrf.ts";

export interface GuardedPost<Body> {
  url: string;
  headers?: RequestInit["headers"];
  body: Body;
  timeoutMs?: number;
  signal?: AbortSignal;
  fetchFn?: typeof fetch;
  allowPrivateNetwork?: boolean;
  ssrfPolicy?: SsrFPolicy;
}

type Posted = ReturnType<typeof fetchWithSsrFGuard>;

const DEFAULT_TIMEOUT_MS = 60_000;

export function postMultipartRequest(post: GuardedPost<RequestInit["body"]>): Posted {
  const { url, headers, body, signal, fetchFn: fetchImpl, allowPrivateNetwork, timeoutMs = DEFAULT_TIMEOUT_MS } = post;
  const policy = { allowPrivateNetwork, ...post.ssrfPolicy };
  return fetchWithSsrFGuard({ url, init: { method: "POST", headers, body }, policy, timeoutMs, signal, fetchImpl });
}

export function postJsonRequest(post: GuardedPost<unknown>): Posted {
  const headers = new Headers(post.headers);
  if (!headers.has("content-type")) headers.set("content-type", "application/json");
  return postMultipartRequest({ ...post, headers, body: JSON.stringify(post.body) });
}

export const normalizeBaseUrl = (baseUrl: string | undefined, fallback = ""): string =>
  (baseUrl?.trim() || fallback).replace(/(?<!\/)\/+$/, "");

export function buildAudioTranscriptionFormData(audio: {
  buffer: Uint8Array;
  fileName?: string;
  mime?: string;
  fields?: Record<string, unknown>;
}): FormData {
  const form = new FormData();
  for (const [name, value] of Object.entries(audio.fields ?? {})) {
    const text = String(value ?? "").trim();
    if (text) form.append(name, text);
  }
  form.append("file", new Blob([audio.buffer], { type: audio.mime }), audio.fileName ?? "audio");
  return form;
}

export function requireTranscriptionText(text: string | undefined, complaint: string): string {
  if (!text?.trim()) throw new Problem("UPSTREAM_FAILED", complaint);
  return text.trim();
}
