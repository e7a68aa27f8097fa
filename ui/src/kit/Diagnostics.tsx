import { CircleAlert, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Diagnostic } from "../bindings";
import { Quoted } from "./Quoted";

interface DiagnosticsProps<Item> {
  diagnostics: readonly Item[];
  /** Makes each position a link. */
  onOpen?: (diagnostic: Item) => void;
  /** What stands at the end of a line, such as its fix. */
  action?: (diagnostic: Item) => ReactNode;
}

export function Diagnostics<Item extends Diagnostic>({
  diagnostics,
  onOpen,
  action,
}: DiagnosticsProps<Item>) {
  if (diagnostics.length === 0) return null;
  return (
    <ul className="diagnostics stack">
      {diagnostics.map((diagnostic, index) => {
        const { severity, message, hint, code, line, column } = diagnostic;
        const isError = severity === "error";
        const Icon = isError ? CircleAlert : TriangleAlert;
        const position = `Line ${line}, column ${column}`;
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: diagnostics have no identity, and the lines no state.
          <li key={index} className="diagnostic" data-tone={isError ? "danger" : "warning"}>
            <Icon role="img" aria-label={severity} />
            <div className="grow">
              <div>
                <Quoted text={message} />
              </div>
              {hint && (
                <div className="muted">
                  <Quoted text={hint} />
                </div>
              )}
              <div className="muted small">
                {onOpen ? (
                  <button type="button" className="link" onClick={() => onOpen(diagnostic)}>
                    {position}
                  </button>
                ) : (
                  position
                )}
                {` · ${code}`}
              </div>
            </div>
            {action?.(diagnostic)}
          </li>
        );
      })}
    </ul>
  );
}
