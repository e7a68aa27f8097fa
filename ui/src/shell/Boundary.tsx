import { Component, type ReactNode } from "react";
import { ErrorState } from "../kit";

/** Keeps a part that fails to render from blanking the window. */
export class Boundary extends Component<{ children: ReactNode }, { error?: unknown }> {
  state: { error?: unknown } = {};

  static getDerivedStateFromError(error: unknown) {
    return { error };
  }

  render() {
    const { error } = this.state;
    if (error) return <ErrorState error={error} onRetry={() => this.setState({ error: undefined })} />;
    return this.props.children;
  }
}
