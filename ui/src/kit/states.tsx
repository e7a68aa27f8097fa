/** What fills a pane when there is nothing to show yet, or at all. */

import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Tone } from "./Badge";
import { Button } from "./Button";
import { describeError } from "./errors";
import { Quoted } from "./Quoted";
import { Spinner } from "./Spinner";

interface EmptyStateProps {
  icon: LucideIcon;
  tone?: Tone;
  title: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export function EmptyState({ icon: Icon, tone = "neutral", title, actions, children }: EmptyStateProps) {
  return (
    <div className="state">
      <span className="state-icon" data-tone={tone}>
        <Icon />
      </span>
      <h2>{title}</h2>
      {children && <p>{children}</p>}
      {actions && <div className="row wrap">{actions}</div>}
    </div>
  );
}

export function Loading({ label = "Loading…" }: { label?: string }) {
  return (
    <div className="state muted" role="status">
      <Spinner />
      {label}
    </div>
  );
}

export function ErrorState({ error, onRetry }: { error: unknown; onRetry?: () => void }) {
  const { message, hint } = describeError(error);
  return (
    <EmptyState
      icon={CircleAlert}
      tone="danger"
      title={<Quoted text={message} />}
      actions={onRetry && <Button onClick={() => onRetry()}>Try again</Button>}
    >
      {hint && <Quoted text={hint} />}
    </EmptyState>
  );
}

interface AwaitProps<Data> {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}

/** Renders a query's data, or its loading or error state. */
export function Await<Data>({ query, children }: AwaitProps<Data>) {
  if (query.isError) return <ErrorState error={query.error} onRetry={query.refetch} />;
  return query.isPending ? <Loading /> : children(query.data);
}
