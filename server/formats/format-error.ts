/** Makes text from a file fit for one line of a terminal. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu, '\ufffd');
}

/** Quotes a piece of a file in a message. */
export function quote(text: string): string {
  return `"${printable(text.length > 40 ? `${text.slice(0, 40)}…` : text)}"`;
}

/** Lists names from a file in a message. */
export function list(names: readonly string[]): string {
  const shown = names.slice(0, 12).map(quote).join(', ');
  return names.length > 12 ? `${shown} and ${names.length - 12} more` : shown;
}

/** A file that cannot be read. The message is one line: the file, the line or offset, and the cause. */
export class FormatError extends Error {
  override name = 'FormatError';

  constructor(file: string, place: string | undefined, cause: string) {
    super(printable(`${file}${place ? `, ${place}` : ''}: ${cause}`));
  }
}

/** The file ends inside a frame. That is an error only when no whole frame came before. */
export class CutOff extends FormatError {}

/** The file is empty or lists no balls. Among the files of a run or a scan, such a one is left out. */
export class NoBalls extends FormatError {}

/** A reader's place in its file. */
export interface Place {
  fail(cause: string): FormatError;
}
