import { createContext, use } from "react";
import { visible } from "./text";

/** Shortens the paths within a text. The shell provides it, since it knows the project. */
export const PathShortener = createContext((text: string) => text);

/** A backend message as a sentence, with what it quotes in backticks set as code. */
export function Quoted({ text }: { text: string }) {
  const sentence = use(PathShortener)(text).replace(/^[a-z](?=[a-z]*[ ,])/, (first) => first.toUpperCase());
  const parts = visible(sentence).split(/`([^`]+)`/);
  // biome-ignore lint/suspicious/noArrayIndexKey: the parts of one string never move.
  return parts.map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}
