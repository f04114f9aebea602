import type { KeyboardEvent } from "react";

/** Enter that neither asks for a new line nor picks a word in an input method. */
export const isPlainEnter = ({ key, shiftKey, nativeEvent }: KeyboardEvent): boolean =>
  key === "Enter" && !shiftKey && !nativeEvent.isComposing;
