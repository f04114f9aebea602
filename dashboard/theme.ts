import { Store } from "./store.ts";

const KEY = "pulseclaw.theme";
const THEMES = ["system", "light", "dark"];

export const theme = new Store("system");

function apply(name: string): void {
  document.documentElement.dataset.theme = name;
  theme.set(name);
}

export function nextTheme(): void {
  apply(THEMES[(THEMES.indexOf(theme.get()) + 1) % THEMES.length] as string);
  localStorage.setItem(KEY, theme.get());
}

apply(localStorage.getItem(KEY) ?? "system");
