/** What the window calls the options that a backend message mentions. */

import { createContext } from "react";
import type { Message, RequestOption } from "../bindings";
import { withControlsForCommands } from "./commandNames";

export type OptionNames = Partial<Record<RequestOption, string>>;

/** A dialog provides the labels of its own controls, so that its messages name what is on screen. */
export const ControlNames = createContext<OptionNames>({});

/** An option that has no control here keeps its flag, since only the command line offers it. */
export function messageText(message: Message, names: OptionNames) {
  const nameOf = (option: RequestOption) => (names[option] ? `“${names[option]}”` : `\`--${option}\``);
  const texts = partsOf(message).map((part) => (typeof part === "string" ? part : nameOf(part.option)));
  return withControlsForCommands(texts.join(""));
}

/** Whether the message advises the option, whose control must then be on screen. */
export function mentions(message: Message, option: RequestOption) {
  return partsOf(message).some((part) => typeof part !== "string" && part.option === option);
}

function partsOf(message: Message) {
  return typeof message === "string" ? [message] : message;
}
