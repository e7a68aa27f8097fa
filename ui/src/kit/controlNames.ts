/** What the window calls the options that a backend message mentions. */

import { createContext } from "react";
import type { Message, RequestOption } from "../bindings";

export type OptionNames = Partial<Record<RequestOption, string>>;

/** A dialog provides the labels of its own controls, so that its messages name what is on screen. */
export const ControlNames = createContext<OptionNames>({});

/** An option that has no control here keeps its flag, since only the command line offers it. */
export function messageText(message: Message, names: OptionNames) {
  if (typeof message === "string") return message;
  const nameOf = (option: RequestOption) => (names[option] ? `“${names[option]}”` : `\`--${option}\``);
  return message.map((part) => (typeof part === "string" ? part : nameOf(part.option))).join("");
}
