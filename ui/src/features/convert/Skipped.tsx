import type { SkippedFile } from "../../bindings";
import { Paged, plural, Quoted, visible } from "../../kit";
import { useShortPath } from "../../shell";

/** The files that a plan passes over, each with the reason. */
export function Skipped({ files }: { files: SkippedFile[] }) {
  const shortPath = useShortPath();
  if (files.length === 0) return null;
  return (
    <details className="review-skipped small" open={files.length <= 3}>
      <summary>Left out {plural(files.length, "file")}</summary>
      <Paged items={files}>
        {({ sourcePath, reason }) => (
          <p key={sourcePath} className="muted">
            <code>{visible(shortPath(sourcePath))}</code>: <Quoted text={reason} keepsCase />
          </p>
        )}
      </Paged>
    </details>
  );
}
