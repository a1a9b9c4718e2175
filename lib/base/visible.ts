/** Controls, and characters that are invisible or change the direction of text. Tabs and newlines are not. */
export const HIDDEN_CHARACTER = /[^\P{C}\t\n]|[^\P{Z} ]|\p{Default_Ignorable_Code_Point}|\u2800/gu;

export function codePointLabel(character: string): string {
  return `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
}

/** Spells out hidden characters, so that an agent's text cannot drive a terminal or mislead a reader. */
export function visible(text: string): string {
  return text.replace(HIDDEN_CHARACTER, (character) => `<${codePointLabel(character)}>`);
}
