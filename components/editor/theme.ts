import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const color = (name: string): string => `var(--color-${name})`;
const wavy = (name: string): Record<string, string> => ({
  backgroundImage: "none",
  textDecoration: `underline wavy ${color(name)} 1px`,
  textUnderlineOffset: "3px",
});

/** Every colour is one of the console's, so the editor follows light and dark by itself. */
export const theme: Extension = [
  EditorView.theme({
    "&": { height: "100%", color: color("fg"), backgroundColor: color("surface"), fontSize: "12.5px" },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": { fontFamily: "var(--font-geist-mono), monospace", lineHeight: "20px" },
    ".cm-content": { padding: "10px 0", caretColor: color("fg") },
    ".cm-line": { padding: "0 12px 0 6px" },
    ".cm-gutters": { backgroundColor: color("surface"), color: color("muted"), border: "none" },
    ".cm-lineNumbers .cm-gutterElement": { padding: "0 4px 0 12px", minWidth: "36px" },
    ".cm-activeLine, .cm-activeLineGutter": { backgroundColor: "transparent" },
    "&.cm-focused .cm-activeLine": { backgroundColor: "color-mix(in srgb, currentColor 4%, transparent)" },
    "&.cm-focused .cm-activeLineGutter": { color: color("fg") },
    ".cm-cursor": { borderLeftColor: color("fg") },
    ".cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground": {
      backgroundColor: `color-mix(in srgb, ${color("accent-solid")} 24%, transparent)`,
    },
    ".cm-selectionMatch, .cm-searchMatch": { backgroundColor: color("warning-soft") },
    ".cm-specialChar": { color: color("danger") },
    ".cm-foldPlaceholder": { backgroundColor: color("subtle"), color: color("muted"), border: "none" },
    ".cm-lintRange-error": wavy("danger"),
    ".cm-lintRange-warning": wavy("warning"),
    ".cm-diagnostic": { padding: "6px 10px", maxWidth: "28rem" },
    ".cm-diagnostic-error": { borderLeft: `3px solid ${color("danger")}` },
    ".cm-diagnostic-warning": { borderLeft: `3px solid ${color("warning")}` },
    ".cm-tooltip, .cm-panels": {
      backgroundColor: color("surface"),
      color: color("fg"),
      fontFamily: "var(--font-geist-sans)",
    },
    ".cm-tooltip": {
      border: `1px solid ${color("line-strong")}`,
      borderRadius: "6px",
      boxShadow: "var(--shadow-overlay)",
    },
    ".cm-tooltip.cm-tooltip-autocomplete > ul": {
      fontFamily: "var(--font-geist-mono)",
      padding: "4px",
      maxHeight: "16em",
    },
    ".cm-tooltip.cm-tooltip-autocomplete > ul > li": {
      padding: "3px 8px",
      borderRadius: "4px",
      lineHeight: "18px",
    },
    ".cm-tooltip-autocomplete ul li[aria-selected]": {
      backgroundColor: color("accent-soft"),
      color: color("accent"),
    },
    ".cm-completionMatchedText": { textDecoration: "none", fontWeight: "600" },
    ".cm-tooltip.cm-completionInfo": { padding: "6px 10px", maxWidth: "18rem" },
    ".cm-panels-bottom": { borderTop: `1px solid ${color("line")}` },
    ".cm-button, .cm-textfield": {
      background: color("subtle"),
      border: `1px solid ${color("line-strong")}`,
      borderRadius: "4px",
      fontSize: "12px",
    },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.definition(tags.propertyName), color: color("accent") },
      { tag: [tags.string, tags.special(tags.string)], color: color("success") },
      { tag: tags.comment, color: color("muted"), fontStyle: "italic" },
      { tag: [tags.punctuation, tags.meta], color: color("muted") },
      { tag: [tags.labelName, tags.typeName], color: color("warning") },
    ]),
  ),
];
