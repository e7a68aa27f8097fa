import { type ComponentType, useEffect, useState } from "react";

/** A component whose code loads when it is first shown. With React's `lazy`, it would then be held back for 300 ms. */
export function onDemand<Props extends object>(load: () => Promise<{ default: ComponentType<Props> }>) {
  let loaded: ComponentType<Props> | undefined;
  // biome-ignore lint/correctness/noComponentHookFactories: like `lazy`, it is called once, at the top of a module.
  return function OnDemand(props: Props) {
    const [Component, setComponent] = useState(() => loaded);
    useEffect(() => {
      if (Component) return;
      load().then((module) => {
        loaded = module.default;
        setComponent(() => loaded);
      });
    }, [Component]);
    return Component ? <Component {...props} /> : null;
  };
}
