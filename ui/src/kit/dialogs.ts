/** The dialog on screen. It is opened by a call, so that menus, shortcuts and the palette can all open one. */

import type { ReactElement } from "react";
import { create } from "zustand";

export const useOpenDialog = create<{ dialog: ReactElement | null }>(() => ({ dialog: null }));

/** Shows an element that renders a `Dialog`, in place of any that is open. Its code may load on demand. */
export function openDialog(dialog: ReactElement) {
  useOpenDialog.setState({ dialog });
}

export function closeDialog() {
  useOpenDialog.setState({ dialog: null });
}
