import { Component, type ReactNode } from "react";
import { ErrorState } from "../kit";

interface BoundaryProps {
  /** Wraps the error, for a part that has no place of its own on the page. */
  frame?: (error: ReactNode) => ReactNode;
  children: ReactNode;
}

/** Keeps a part that fails to load or render from blanking the window. */
export class Boundary extends Component<BoundaryProps, { error?: unknown }> {
  state: { error?: unknown } = {};

  static getDerivedStateFromError(error: unknown) {
    return { error };
  }

  render() {
    const { error } = this.state;
    if (!error) return this.props.children;
    const shown = <ErrorState error={error} onRetry={() => this.setState({ error: undefined })} />;
    return this.props.frame?.(shown) ?? shown;
  }
}
