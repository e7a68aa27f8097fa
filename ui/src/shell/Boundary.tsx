import { Component, type ReactNode, Suspense } from "react";
import { ErrorState, Loading } from "../kit";

/** Keeps a part that is still loading, or that fails to render, from blanking the window. */
export class Boundary extends Component<{ children: ReactNode }, { error?: unknown }> {
  state: { error?: unknown } = {};

  static getDerivedStateFromError(error: unknown) {
    return { error };
  }

  render() {
    const { error } = this.state;
    if (error) return <ErrorState error={error} onRetry={() => this.setState({ error: undefined })} />;
    return <Suspense fallback={<Loading />}>{this.props.children}</Suspense>;
  }
}
