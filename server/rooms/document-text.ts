import { visibleDocument } from '#shared/room/answers';
import type { RoomDocument } from '#shared/room/document';

/** The last bytes that were made, with the parts of the document that they were made from. */
class Memo {
  #parts: unknown[] = [];
  #bytes = Buffer.alloc(0);

  of(parts: unknown[], text: () => string): Buffer {
    if (parts.some((part, index) => part !== this.#parts[index])) this.#bytes = Buffer.from(text());
    this.#parts = parts;
    return this.#bytes;
  }
}

/** A room's document as JSON, in pieces that all its readers share, so that a crowd costs one copy. */
export class DocumentText {
  readonly #common = new Memo();
  readonly #answers = new Memo();

  /** As one viewer may know it, or, with none given, as anyone may. */
  piecesOf(document: RoomDocument, viewer?: string): Buffer[] {
    const { answers, ...common } = document;
    const answersFor = (whom?: string): string =>
      `,"answers":${JSON.stringify(visibleDocument(document, whom).answers)}}`;
    return [
      this.#common.of(Object.values(common), () => JSON.stringify(common).slice(0, -1)),
      viewer && answers[viewer]
        ? Buffer.from(answersFor(viewer))
        : this.#answers.of([answers, document.questions], answersFor),
    ];
  }
}
