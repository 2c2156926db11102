import { Component, type ReactNode } from 'react';
import { Button } from './Button';
import { Empty } from './Text';

/** Keeps a fault in one panel from taking the app, and the user's work, with it. */
export class Boundary extends Component<{ children: ReactNode; onFault?: () => void }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override componentDidCatch(error: Error): void {
    reportError(error);
    this.props.onFault?.();
  }

  override render(): ReactNode {
    if (!this.state.error) return this.props.children;
    return (
      <Empty action={<Button onClick={() => this.setState({ error: undefined })}>Try again</Button>}>
        This panel failed, which is a fault of Tidemark's own: {this.state.error.message}. Your pipeline is
        safe.
      </Empty>
    );
  }
}
