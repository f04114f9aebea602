import { Store } from "./store.ts";

function partsOf(hash: string): string[] {
  try {
    return hash.split("/").slice(1).filter(Boolean).map(decodeURIComponent);
  } catch {
    return [];
  }
}

/** The place in the dashboard, such as `["plugins", "weather", "settings"]`. */
export const route = new Store(partsOf(location.hash));

addEventListener("hashchange", () => route.set(partsOf(location.hash)));

export const linkTo = (...parts: string[]): string => `#/${parts.map(encodeURIComponent).join("/")}`;

export function goTo(...parts: string[]): void {
  location.hash = linkTo(...parts);
}

export interface PageProps {
  /** What follows the page's name in the route. */
  parts: string[];
}
