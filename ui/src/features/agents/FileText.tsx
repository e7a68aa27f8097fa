/** A definition's file: its settings highlighted and its instructions rendered, or all of it as it is. */

import type { ReactNode } from "react";
import type { RenderedPreview } from "../../bindings";
import { type Option, ParsedMarkdown, visible } from "../../kit";

type FileView = "rendered" | "source";

export const FILE_VIEWS: [Option<FileView>, Option<FileView>] = [
  { value: "rendered", label: "Rendered" },
  { value: "source", label: "Source" },
];

/** A line's indent, then a key as YAML, TOML or JSON writes one, or a comment. */
const KEY_OR_COMMENT = /^([ \t]*(?:- )?)(?:("?[\w$.*-]+"?)(?=:(?:\s|$)| =)|(#.*|---$))/;

export function FileText({
  preview: { source, header, rendered },
  view,
}: {
  preview: RenderedPreview;
  view: FileView;
}) {
  if (view === "source" || !rendered) {
    const settings = source.startsWith(header) ? header : source;
    return (
      <pre className="code">
        {highlight(settings)}
        {visible(source.slice(settings.length))}
      </pre>
    );
  }
  return (
    <div className="stack file-text">
      {header && <pre className="code">{highlight(header)}</pre>}
      <ParsedMarkdown nodes={rendered} />
    </div>
  );
}

function highlight(settings: string) {
  return visible(settings)
    .split(/^/m)
    .map((line, index): ReactNode => {
      const [matched, indent, key, comment] = KEY_OR_COMMENT.exec(line.trimEnd()) ?? [];
      if (!matched) return line;
      return (
        // biome-ignore lint/suspicious/noArrayIndexKey: the lines of one text never move.
        <span key={index}>
          {indent}
          <span className={key ? "syntax-key" : "muted"}>{key ?? comment}</span>
          {line.slice(matched.length)}
        </span>
      );
    });
}
