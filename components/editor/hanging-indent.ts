import type { Extension } from "@codemirror/state";
import { Decoration, type EditorView, MatchDecorator, ViewPlugin, type ViewUpdate } from "@codemirror/view";

const DEEPEST = 16;

const indents = new MatchDecorator({
  regexp: /^ *\S/g,
  decorate(add, from, to) {
    const hang = Math.min(to - from + 1, DEEPEST);
    const style = `text-indent: -${hang}ch; padding-left: calc(${hang}ch + 6px)`;
    add(from, from, Decoration.line({ attributes: { style } }));
  },
});

/** A wrapped line goes on under its own indentation, so that it does not read as a new key. */
export const hangingIndent: Extension = ViewPlugin.define(
  (view: EditorView) => ({
    decorations: indents.createDeco(view),
    update({ view, docChanged, viewportChanged }: ViewUpdate): void {
      if (docChanged || viewportChanged) this.decorations = indents.createDeco(view);
    },
  }),
  { decorations: ({ decorations }) => decorations },
);
