import { isUtf8 } from 'node:buffer';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

export const TAB = 9;
export const LINE_FEED = 10;
export const RETURN = 13;
export const SPACE = 32;
export const QUOTE = 34;
export const HASH = 35;
export const APOSTROPHE = 39;
export const PLUS = 43;
export const COMMA = 44;
export const MINUS = 45;
export const POINT = 46;
export const ZERO = 48;
export const SEMICOLON = 59;
export const QUESTION_MARK = 63;
export const BACKSLASH = 92;
export const BAR = 124;
/** The bit that makes a letter lower case. */
export const LOWER_CASE = 32;

export function decodeText(bytes: Buffer, start: number, end: number): string {
  for (let index = start; index < end; index++) {
    if (bytes[index] <= 127) continue;
    const text = bytes.subarray(start, end);
    return legacyHookDecode(text, isUtf8(text) ? 'utf-8' : 'windows-1252');
  }
  return bytes.toString('latin1', start, end);
}

export function words(text: string): string[] {
  return text.match(/[^\s\0]+/g) ?? [];
}
