import { EditorView } from "@codemirror/view";
import { type RefObject, useEffect, useEffectEvent, useLayoutEffect, useRef } from "react";
import type { Lint } from "../../bindings";
import { extensions, type File, goToLine, replaceText } from "./codemirror";

interface TextAreaProps {
  /** Receives the editor, for the controls around it. */
  view: RefObject<EditorView | null>;
  file: File;
  /** Where the cursor starts. */
  line?: number;
  text: string;
  onChange: (text: string) => void;
  onLint: (lint: Lint & { text: string }) => void;
}

/** CodeMirror, showing `text`. */
export function TextArea({ view, file, line, text, onChange, onLint }: TextAreaProps) {
  const parent = useRef<HTMLDivElement>(null);
  /** Typing can run ahead of rendering, so a `text` that was typed here must not be written back. */
  const typed = useRef(new Set<string>());

  const currentFile = useEffectEvent(() => file);

  const create = useEffectEvent(() => {
    const report = (next: string) => {
      typed.current.add(next);
      onChange(next);
    };
    return new EditorView({
      parent: parent.current ?? undefined,
      doc: text,
      extensions: extensions(currentFile, report, onLint),
    });
  });

  useEffect(() => {
    const editor = create();
    view.current = editor;
    return () => editor.destroy();
  }, [view]);

  useEffect(() => {
    if (view.current) goToLine(view.current, line ?? 1);
  }, [view, line]);

  // In a layout effect, so that no key can fall between the render and the replacement.
  useLayoutEffect(() => {
    if (!view.current) return;
    if (!typed.current.has(text)) replaceText(view.current, text);
    if (view.current.state.doc.toString() === text) typed.current.clear();
  }, [view, text]);

  return <div className="editor-text" ref={parent} />;
}
