"use client";

import { acceptCompletion, autocompletion } from "@codemirror/autocomplete";
import { indentWithTab } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Text } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap } from "@codemirror/view";
import { basicSetup } from "codemirror";
import { type ReactNode, type Ref, useEffect, useEffectEvent, useImperativeHandle, useRef } from "react";
import { sharedEnds } from "@/components/drafts/diff-rows";
import { HIDDEN_CHARACTER } from "@/lib/base/visible";
import type { Position, Problem } from "@/lib/yaml/problem";
import { complete, type Vocabulary } from "./completion";
import { hangingIndent } from "./hanging-indent";
import { theme } from "./theme";

export interface EditorHandle {
  goTo(position: Position): void;
}

interface CodeEditorProps {
  ref?: Ref<EditorHandle>;
  label: string;
  text: string;
  /** The editor is read-only without it. */
  onChange?: (text: string) => void;
  /** The problems of exactly this text. Without them, the last ones stay and move with the edits. */
  problems?: readonly Problem[];
  vocabulary?: Vocabulary;
}

function offsetOf(doc: Text, { line, column }: Position): number {
  const { from, to } = doc.line(Math.min(line, doc.lines));
  return Math.min(from + column - 1, to);
}

function diagnosticOf(doc: Text, problem: Problem): Diagnostic {
  const from = offsetOf(doc, problem);
  const [token = ""] = /^(?:"[^"]*"|[^\s,:\]}]+)/.exec(doc.sliceString(from, doc.lineAt(from).to)) ?? [];
  return { from, to: from + token.length, severity: problem.severity, message: problem.message };
}

/** Replaces only what differs and shows it, so that undo, folds and the eye keep their place. */
function replaceText(view: EditorView, text: string): void {
  const old = view.state.doc.toString();
  if (old === text) return;
  const { head, tail } = sharedEnds(old, text);
  const changes = view.state.changes({
    from: head,
    to: old.length - tail,
    insert: text.slice(head, text.length - tail),
  });
  view.dispatch({ changes, selection: { anchor: changes.newLength - tail }, scrollIntoView: true });
}

export function CodeEditor({ ref, label, text, onChange, problems, vocabulary }: CodeEditorProps): ReactNode {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(undefined);
  const report = useEffectEvent((typed: string) => typed !== text && onChange?.(typed));
  const words = useEffectEvent(() => vocabulary);
  const create = useEffectEvent(
    () =>
      new EditorView({
        parent: parent.current ?? undefined,
        doc: text,
        extensions: [
          basicSetup,
          yaml(),
          theme,
          // No text may sit out of sight, whether to the right or behind an invisible character.
          EditorView.lineWrapping,
          hangingIndent,
          highlightSpecialChars({ addSpecialChars: HIDDEN_CHARACTER }),
          EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
          EditorState.readOnly.of(!onChange),
          keymap.of(onChange ? [{ key: "Tab", run: acceptCompletion }, indentWithTab] : []),
          autocompletion({
            icons: false,
            override: [
              (context) => {
                const known = words();
                return known ? complete(context, known) : null;
              },
            ],
          }),
          EditorView.updateListener.of(({ docChanged, state }) => docChanged && report(state.doc.toString())),
        ],
      }),
  );

  useEffect(() => {
    view.current = create();
    return () => view.current?.destroy();
  }, []);
  useEffect(() => view.current && replaceText(view.current, text), [text]);
  useEffect(() => {
    const state = view.current?.state;
    if (state && problems)
      view.current?.dispatch(
        setDiagnostics(
          state,
          problems.map((problem) => diagnosticOf(state.doc, problem)),
        ),
      );
  }, [problems]);
  useImperativeHandle(ref, () => ({
    goTo(position) {
      if (!view.current) return;
      const anchor = offsetOf(view.current.state.doc, position);
      view.current.dispatch({
        selection: { anchor },
        effects: EditorView.scrollIntoView(anchor, { y: "center" }),
      });
      view.current.focus();
    },
  }));

  return <div ref={parent} className="min-h-0 flex-1" />;
}
