/** Untrusted Markdown, as the backend has read it. Images are named but never fetched, and links open outside. */

import { ImageOff } from "lucide-react";
import { createElement, Fragment, memo, type ReactNode } from "react";
import { call, useCall } from "../api";
import type { MarkdownNode } from "../bindings";
import { Badge } from "./Badge";
import { visible } from "./text";

/** It is empty until the backend has answered. Where many texts appear together, send them parsed. */
export function Markdown({ text }: { text: string }) {
  const { data, isError } = useCall("markdown", { text }, { staleTime: "static" });
  return <ParsedMarkdown nodes={data ?? (isError ? [text] : [])} />;
}

export const ParsedMarkdown = memo(function ParsedMarkdown({ nodes }: { nodes: MarkdownNode[] }) {
  return <div className="markdown">{drawAll(nodes)}</div>;
});

function drawAll(nodes: MarkdownNode[]) {
  // biome-ignore lint/suspicious/noArrayIndexKey: the parts of one text never move.
  return nodes.map((node, index) => <Fragment key={index}>{draw(node)}</Fragment>);
}

function draw(node: MarkdownNode): ReactNode {
  if (typeof node === "string") return visible(node);
  const [element, nodes] = node;
  const children = nodes.length > 0 ? drawAll(nodes) : undefined;
  switch (element.tag) {
    case "a":
      return <Link url={element.url}>{children ?? visible(element.url)}</Link>;
    case "img":
      return (
        <Badge icon={ImageOff} title={`Not loaded: ${visible(element.url)}`}>
          {children ?? "Image"}
        </Badge>
      );
    case "ol":
      return <ol start={element.start}>{children}</ol>;
    case "table":
      return (
        <table>
          <tbody>{children}</tbody>
        </table>
      );
    case "td":
    case "th":
      return <element.tag style={{ textAlign: element.align }}>{children}</element.tag>;
    default:
      return createElement(element.tag, null, children);
  }
}

/** It has no `href`, so that no kind of click or drag can navigate the window. */
function Link({ url, children }: { url: string; children: ReactNode }) {
  if (!/^(https?|mailto):/i.test(url)) return <span title={visible(url)}>{children}</span>;
  return (
    <button type="button" className="link" title={visible(url)} onClick={() => call("open_link", { url })}>
      {children}
    </button>
  );
}
