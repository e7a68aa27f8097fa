/** Markdown as elements: HTML stays text, images are named but never fetched, and links open outside. */

import { ImageOff } from "lucide-react";
import { memo } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { call } from "../api";
import { Badge } from "./Badge";
import { visible } from "./text";

const components: Components = {
  // The page's own headings take the first two levels.
  h1: "h3",
  h2: "h4",
  h3: "h5",
  h4: "h6",
  h5: "h6",
  // No `href`, so that no kind of click or drag can navigate the window.
  a: ({ href, children }) =>
    href && /^(https?|mailto):/i.test(href) ? (
      <button type="button" className="link" title={href} onClick={() => call("open_link", { url: href })}>
        {children}
      </button>
    ) : (
      <span title={href}>{children}</span>
    ),
  img: ({ src, alt }) => (
    <Badge icon={ImageOff} title={`Not loaded: ${src}`}>
      {alt || "Image"}
    </Badge>
  ),
  input: ({ checked }) => (checked ? "☑" : "☐"),
};

export default memo(function RenderedMarkdown({ text }: { text: string }) {
  return (
    <ReactMarkdown remarkPlugins={[remarkGfm]} components={components}>
      {visible(text)}
    </ReactMarkdown>
  );
});
