/** CodeMirror's setup. Every judgement about the text comes from the backend. */

import { autocompletion, type CompletionSource } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { markdownLanguage } from "@codemirror/lang-markdown";
import { yamlFrontmatter } from "@codemirror/lang-yaml";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import type { Extension } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  logException,
  ViewPlugin,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { call } from "../../api";
import type { Lint, TextEdit } from "../../bindings";
import { styleNonce } from "../../nonce";

export interface File {
  project: string;
  path: string;
}

const highlighting = HighlightStyle.define([
  { tag: tags.definition(tags.propertyName), color: "var(--syntax-key)" },
  { tag: [tags.string, tags.monospace, tags.link, tags.url], color: "var(--syntax-literal)" },
  { tag: [tags.comment, tags.meta, tags.processingInstruction], color: "var(--syntax-comment)" },
  { tag: [tags.heading, tags.strong], fontWeight: "700" },
  { tag: tags.emphasis, fontStyle: "italic" },
]);

/** `file` is asked each time, since a file can be renamed while it is open. */
export function extensions(
  file: () => File,
  onChange: (text: string) => void,
  onLint: (lint: Lint & { text: string }) => void,
): Extension {
  return [
    EditorView.cspNonce.of(styleNonce),
    EditorView.contentAttributes.of({ "aria-label": "The agent’s text", tabindex: "0" }),
    EditorView.lineWrapping,
    EditorView.updateListener.of((update) => update.docChanged && onChange(update.state.doc.toString())),
    lineNumbers(),
    highlightActiveLine(),
    highlightSpecialChars({ addSpecialChars: /(?!\u200c|\u200d|\ufe0f)\p{Default_Ignorable_Code_Point}/u }),
    history(),
    yamlFrontmatter({ content: markdownLanguage }),
    syntaxHighlighting(highlighting),
    autocompletion({ override: [completions(file)], icons: false }),
    lint(file, onLint),
    keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
  ];
}

/** Makes edits that were worked out for `text`, unless more has been typed since. */
export function applyEdits(view: EditorView, text: string, changes: TextEdit[]) {
  if (view.state.doc.toString() === text) view.dispatch({ changes, userEvent: "input.fix" });
  view.focus();
}

export function replaceText(view: EditorView, text: string) {
  if (view.state.doc.toString() === text) return;
  const anchor = Math.min(view.state.selection.main.head, text.length);
  view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text }, selection: { anchor } });
}

export function goToLine(view: EditorView, line: number) {
  const { to } = view.state.doc.line(Math.min(line, view.state.doc.lines));
  view.dispatch({ selection: { anchor: to }, scrollIntoView: true });
  view.focus();
}

/**
 * Asks the backend as soon as the text changes, so that it works while the key is being painted.
 * CodeMirror's `linter` waits for a timer, which fires only after that frame.
 */
function lint(file: () => File, onLint: (lint: Lint & { text: string }) => void) {
  async function check(view: EditorView) {
    const { doc } = view.state;
    const text = doc.toString();
    const found = await call("lint_document", { ...file(), text });
    if (view.state.doc !== doc) return;
    onLint({ ...found, text });
    const underlines = found.problems.map(({ from, to, diagnostic, fixes }) => ({
      from,
      to,
      severity: diagnostic.severity,
      message: diagnostic.message,
      actions: fixes.map(({ title, edits }) => ({ name: title, apply: () => applyEdits(view, text, edits) })),
    }));
    view.dispatch(setDiagnostics(view.state, underlines));
  }
  return ViewPlugin.define((view) => {
    const start = () => check(view).catch((error) => logException(view.state, error));
    start();
    return { update: ({ docChanged }) => void (docChanged && start()) };
  });
}

function completions(file: () => File): CompletionSource {
  return async ({ state, pos, explicit }) => {
    const found = await call("complete_document", { ...file(), text: state.doc.toString(), offset: pos });
    return found && (explicit || found.from < pos) ? { ...found, validFor: /^[\w./-]*$/ } : null;
  };
}
