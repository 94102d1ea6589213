import type { Description } from '#shared/balls/description';
import type { Frame } from '#shared/balls/frame';

/** A file on disk, an upload or a request's body. It may be gzipped. */
export interface Source {
  name: string;
  /** In bytes as stored, where that is known. */
  size?: number;
  /** Streams the bytes from the start. Each call starts again. */
  open(): AsyncIterable<Uint8Array>;
}

export interface ReadOptions {
  /** The three coordinate columns of a table, by name. */
  columns?: readonly [string, string, string];
  /** Names the atoms of a trajectory that holds only coordinates. */
  topology?: Source;
}

/** A frame, with what is known of the file so far. */
export interface ReadFrame {
  frame: Frame;
  description: Description;
}
