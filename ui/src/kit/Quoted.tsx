import { createContext, use } from "react";
import type { Message } from "../bindings";
import { ControlNames, messageText } from "./controlNames";
import { visible } from "./text";

/** Shortens the paths within a text. The shell provides it, since it knows the project. */
export const PathShortener = createContext((text: string) => text);

interface QuotedProps {
  text: Message;
  /** It is a sentence already, and may begin with a name, which a capital would change. */
  keepsCase?: boolean;
}

/** A backend message as a sentence, with what it quotes in backticks set as code. */
export function Quoted({ text, keepsCase }: QuotedProps) {
  const plain = use(PathShortener)(messageText(text, use(ControlNames)));
  const sentence = keepsCase ? plain : plain.replace(/^[a-z](?=[a-z]*[ ,])/, (first) => first.toUpperCase());
  const parts = visible(sentence).split(/`([^`]+)`/);
  // biome-ignore lint/suspicious/noArrayIndexKey: the parts of one string never move.
  return parts.map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}
