import { packColour, toHex } from '../style/colour.ts';

export const FONT_SIZE = 12;

type Attributes = Record<string, string | number | undefined>;

/** What XML forbids even when escaped. With the `u` flag, only unpaired surrogates match. */
const FORBIDDEN = /[\p{Cc}\p{Cs}\ufffe\uffff]/gu;

export function escapeText(text: string): string {
  return text.replace(FORBIDDEN, ' ').replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A hundredth of a pixel is as fine as any picture shows. */
export function round(value: number): number {
  return Math.round(value * 100) / 100;
}

/** An element around markup that is already escaped. */
export function element(name: string, attributes: Attributes, ...children: string[]): string {
  let markup = `<${name}`;
  for (const [key, value] of Object.entries(attributes)) {
    if (value !== undefined)
      markup += ` ${key}="${typeof value === 'number' ? round(value) : escapeText(value)}"`;
  }
  return children.length > 0 ? `${markup}>${children.join('')}</${name}>` : `${markup}/>`;
}

/** The one way that text enters a picture. */
export function textElement(text: string, attributes: Attributes): string {
  return element('text', attributes, escapeText(text));
}

/** Generous for the sans-serif faces that a picture may meet. */
export function textWidth(text: string): number {
  return text.length * FONT_SIZE * 0.62;
}

export function shorten(text: string, most: number): string {
  const characters = [...text];
  return characters.length > most ? `${characters.slice(0, most - 1).join('')}…` : text;
}

export function hexColour(red: number, green: number, blue: number): string {
  return toHex(packColour(Math.round(red), Math.round(green), Math.round(blue)));
}

/**
 * Pictures inlined in one page, as in a notebook, share its ids. So each id that starts with `_`, and each use of it,
 * gets a prefix made from the markup. Users' text has no bare quote, so none of it matches.
 */
export function withOwnIds(svg: string): string {
  let hash = 0;
  for (let at = 0; at < svg.length; at++) hash = (Math.imul(hash, 31) + svg.charCodeAt(at)) >>> 0;
  return svg.replace(/( id="|="url\(#)_/g, `$1b${hash.toString(36)}_`);
}
