/** What the list is narrowed to: the side pane's filter, and the words in the search box. */

import { flushSync } from "react-dom";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { Listing } from "../../bindings";
import { navigate } from "../../shell";
import { collapseSelection } from "../../shell/selection";

export const SEARCH_BOX = "agent-search";
export const LIST = "agent-list";

export const useBrowsing = create<Listing>()(
  persist(() => ({ filter: "", words: "" }), { name: "browsing", partialize: ({ filter }) => ({ filter }) }),
);

// The new list may hide some of the selected rows.
useBrowsing.subscribe(collapseSelection);

/** Goes to the library, and lists what `words` match among all agents. */
export function showList(words: string) {
  useBrowsing.setState({ filter: "", words });
  navigate("agents");
}

/** Goes to the library, and lists one group of the side pane. */
export function showGroup(filter: string) {
  useBrowsing.setState({ filter, words: "" });
  navigate("agents");
}

export function focusList() {
  document.getElementById(LIST)?.focus();
}

export function focusSearch() {
  flushSync(() => navigate("agents"));
  const box = document.getElementById(SEARCH_BOX);
  if (box instanceof HTMLInputElement) {
    box.focus();
    box.select();
  }
}
