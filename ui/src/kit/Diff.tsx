import { createPatch, OMIT_HEADERS } from "diff";
import { useMemo } from "react";
import { visible } from "./text";

interface DiffProps {
  before: string;
  after: string;
  /** The texts are parts of a file, so their lines have no known numbers. */
  excerpt?: boolean;
}

/** The lines that differ between two texts, with some context. */
export function Diff({ before, after, excerpt }: DiffProps) {
  const patch = useMemo(
    () => createPatch("", before, after, undefined, undefined, { context: 3, headerOptions: OMIT_HEADERS }),
    [before, after],
  );
  return <Patch text={patch} excerpt={excerpt} />;
}

/** A unified diff. */
export function Patch({ text, excerpt }: { text: string; excerpt?: boolean }) {
  const lines = useMemo(() => numberLines(text), [text]);
  if (!text.trim()) return <p className="muted">No differences.</p>;
  return (
    <div className="diff" data-excerpt={excerpt || undefined}>
      {lines.map((line, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: the lines of one text never move.
        <div key={index} className="diff-line" data-kind={line.kind}>
          <span>{!excerpt && line.before}</span>
          <span>{!excerpt && line.after}</span>
          <span>{line.sign}</span>
          <span>{visible(line.text)}</span>
        </div>
      ))}
    </div>
  );
}

interface Line {
  kind: "header" | "added" | "removed" | "same";
  text: string;
  sign?: string;
  before?: number;
  after?: number;
}

const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;

/** A hunk's stated length tells a removed `--` from the next file's `---` header. */
function numberLines(patch: string): Line[] {
  let [before, beforeEnd, after, afterEnd] = [0, 0, 0, 0];
  return patch
    .replace(/\r?\n$/, "")
    .split(/\r?\n/)
    .flatMap((line, index): Line | [] => {
      const hunk = HUNK.exec(line);
      if (hunk) {
        [before, after] = [Number(hunk[1]), Number(hunk[3])];
        [beforeEnd, afterEnd] = [before + Number(hunk[2] ?? 1), after + Number(hunk[4] ?? 1)];
        return index === 0 ? [] : { kind: "header", text: "⋯" };
      }
      const inHunk = before < beforeEnd || after < afterEnd;
      const text = line.slice(1);
      if (!inHunk || line.startsWith("\\")) return { kind: "header", text: line };
      if (line.startsWith("+")) return { kind: "added", sign: "+", text, after: after++ };
      if (line.startsWith("-")) return { kind: "removed", sign: "−", text, before: before++ };
      return { kind: "same", text, before: before++, after: after++ };
    });
}
