import type { ComponentType } from "react";

/** Renders each of the components that the features offer for one place. */
export function Slot<Props extends object>({ of, props }: { of: ComponentType<Props>[]; props: Props }) {
  return of.map((Component, index) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: the features are fixed at start.
    <Component key={index} {...props} />
  ));
}
