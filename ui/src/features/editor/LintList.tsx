import type { EditorView } from "@codemirror/view";
import { CircleCheck, Wrench } from "lucide-react";
import type { RefObject } from "react";
import type { Lint } from "../../bindings";
import { Button, Diagnostics, Quoted } from "../../kit";
import { applyEdits, goToLine } from "./codemirror";

/** The problems of the text as it stands, each with its fixes. */
export function LintList({
  lint,
  view,
}: {
  lint: Lint & { text: string };
  view: RefObject<EditorView | null>;
}) {
  return (
    <section className="editor-problems" aria-label="Problems in this file">
      {lint.problems.length === 0 && (
        <p className="row muted small">
          <CircleCheck /> No problems
        </p>
      )}
      <Diagnostics
        diagnostics={lint.problems.map(({ diagnostic, fixes }) => ({ ...diagnostic, fixes }))}
        onOpen={({ line }) => view.current && goToLine(view.current, line)}
        action={({ fixes }) => (
          <div className="stack">
            {fixes.map(({ title, edits }) => (
              <Button
                key={edits[0]?.from}
                small
                icon={Wrench}
                onClick={() => view.current && applyEdits(view.current, lint.text, edits)}
              >
                <span>
                  <Quoted text={title} />
                </span>
              </Button>
            ))}
          </div>
        )}
      />
    </section>
  );
}
