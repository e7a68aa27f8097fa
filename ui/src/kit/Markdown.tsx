import { lazy, Suspense } from "react";

const RenderedMarkdown = lazy(() => import("./RenderedMarkdown"));

/** Untrusted Markdown, made inert. Its parser loads on first use. */
export function Markdown({ text }: { text: string }) {
  return (
    <div className="markdown">
      <Suspense>
        <RenderedMarkdown text={text} />
      </Suspense>
    </div>
  );
}
