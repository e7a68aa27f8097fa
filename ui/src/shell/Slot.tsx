import type { ComponentType } from "react";
import { create } from "zustand";

/** Whether the first frame has been painted. */
export const useHasPainted = create(() => false);

/** Renders each of the components that the features offer for one place. None delays the first frame. */
export function Slot<Props extends object>({ of, props }: { of: ComponentType<Props>[]; props: Props }) {
  if (!useHasPainted()) return null;
  return of.map((Component, index) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: the features are fixed at start.
    <Component key={index} {...props} />
  ));
}
