/** Small pieces that the page's sections share. */
import { type Content, type Markup, markup } from "../markup.js";
import type { Label } from "../words.js";

export function badge({ tone, sign, word }: Label): Markup {
  return markup`<span class="badge ${tone}"><span aria-hidden="true">${sign}</span> ${word}</span>`;
}

export function code(text: string | undefined): Content {
  return text && markup`<code>${text}</code>`;
}

export function note(text: string | undefined): Content {
  return text && markup`<p class="note">${text}</p>`;
}

/** On a narrow screen each row becomes a card, whose cells are named by `data-name`. */
export function table(head: readonly string[], rows: readonly (readonly Content[])[]): Markup {
  const cells = (row: readonly Content[]): Content =>
    row.map((cell, index) => markup`<td data-name="${head[index]}">${cell}</td>`);
  return markup`<table><thead><tr>${head.map((name) => markup`<th scope="col">${name}</th>`)}</tr></thead>
    <tbody>${rows.map((row) => markup`<tr>${cells(row)}</tr>`)}</tbody></table>`;
}

/** An id may hold any character, and two must never give one anchor. */
export function anchorOf(id: string): string {
  return `at-${id.replace(/[^a-z\d.]/gi, (character) => `_${character.charCodeAt(0).toString(16)}_`)}`;
}

export function linkTo(id: string): Markup {
  return markup`<a href="#${anchorOf(id)}">${id}</a>`;
}

export function timeOf(iso: string): string {
  return iso.replace("T", " ").replace(/(?:\.\d+)?Z$/, " UTC");
}
