/** Brief messages: what was done, with a way back, or what failed. They wait here until they are shown. */

import { create } from "zustand";
import type { Failure } from "../bindings";
import { describeError } from "./errors";

export interface Message {
  title: string;
  detail?: Failure["hint"];
  undo?: () => unknown;
  /** A warning or a failure stays until it is dismissed. */
  tone?: "warning" | "danger";
}

/** Null until there has been one, so that the code that draws them need not load before. */
export const useWaitingMessages = create<{ waiting: Message[] | null }>(() => ({ waiting: null }));

export function toast(title: string, rest?: Omit<Message, "title">) {
  useWaitingMessages.setState(({ waiting }) => ({ waiting: [...(waiting ?? []), { title, ...rest }] }));
}

/** Shows a failure until it is dismissed. A rejection that nobody handles ends up here. */
export function toastError(error: unknown) {
  const { message, hint } = describeError(error);
  toast(message, { detail: hint, tone: "danger" });
}
