import { type ComponentType, useEffect, useState } from "react";

/**
 * A component whose code loads when it is first shown. A failure to load goes to the nearest error boundary.
 * React's `lazy` would do the same, but holds the loaded component back for 300 ms.
 */
export function onDemand<Props extends object>(load: () => Promise<{ default: ComponentType<Props> }>) {
  let loaded: ComponentType<Props> | undefined;
  // biome-ignore lint/correctness/noComponentHookFactories: like `lazy`, it is called once, at the top of a module.
  return function OnDemand(props: Props) {
    const [Component, setComponent] = useState(() => loaded);
    const [failure, setFailure] = useState<unknown>();
    useEffect(() => {
      if (Component) return;
      load().then((module) => {
        loaded = module.default;
        setComponent(() => loaded);
      }, setFailure);
    }, [Component]);
    if (failure) throw failure;
    return Component ? <Component {...props} /> : null;
  };
}
