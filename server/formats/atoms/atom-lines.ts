import { isAscii } from 'node:buffer';
import { Lines } from '../text/lines.ts';

const ESCAPE = 27;

/** As Latin-1: the non-breaking and thin spaces of UTF-8, and Windows' own where it is no part of a UTF-8 letter. */
const HARD_SPACE = /\xc2\xa0|\xe2\x80[\x82-\x8a\xaf]|(?<![\x80-\x9f\xa1-\xf4])\xa0/g;
/** A terminal's colour codes, spaces of no width, and the byte-order marks of joined files. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes start with the escape character
const INVISIBLE = /\x1b\[[\d;]{0,40}[mK]|\xe2\x80[\x8b-\x8f]|\xef\xbb\xbf/g;
const TYPOGRAPHIC_MINUS = /\xe2\x88\x92/g;

/**
 * Lines without what a copy from a web page or a terminal adds to them. Nobody can see those characters, and
 * they would shift fixed columns and hide a record's name.
 */
export class AtomLines extends Lines {
  protected override prepare(pieces: Buffer[]): Buffer[] {
    if (pieces.every((piece) => isAscii(piece) && !piece.includes(ESCAPE))) return pieces;
    const text = Buffer.concat(pieces).toString('latin1');
    const plain = text.replace(HARD_SPACE, ' ').replace(INVISIBLE, '').replace(TYPOGRAPHIC_MINUS, '-');
    return [Buffer.from(plain, 'latin1')];
  }
}
