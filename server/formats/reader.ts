import type { Description } from '#shared/data/description';
import type { Frame } from '#shared/data/frame';
import type { Input } from './input/input.ts';
import type { LazChunks } from './readers/las/laz-chunks.ts';

/** A file on disk, an upload or a request's body. It may be gzipped. */
export interface Source {
  name: string;
  /** In bytes as stored, where that is known. */
  size?: number;
  /** Streams the bytes from the start. It is called once for a source without a `size`. Nothing changes the chunks. */
  open(): AsyncIterable<Uint8Array>;
  /** Any range of the bytes, where the source has a `size` and can seek. It is shorter only at the file's end. */
  read?(offset: number, length: number): Promise<Uint8Array>;
  /** Lets a pipe be opened again. */
  keep?(): void;
}

/** What a reading has learnt of a still. If that came too late for the rows before, the still is read again. */
export interface Hindsight {
  isLate: boolean;
  /** Whether each of a table's columns is text. */
  isText: Map<string, boolean>;
  /** A sheet's first column that holds a value, and the one after its last. */
  sheetSpan?: readonly [number, number];
  /** Where the tiles' longitudes count from. */
  west?: number;
}

export interface ReadOptions {
  /** The coordinate columns of a table, by name. The third is empty or `none` for a flat plot. */
  columns?: readonly [string, string, string];
  /** The line of a table that holds its header, from 1, or 0 if it has none. */
  header?: number;
  /** The sheet of a workbook, by name. */
  sheet?: string;
  /** The files that go on from this one, in order. */
  parts?: readonly Source[];
  /** Names the atoms of a trajectory that holds only coordinates. */
  topology?: Source;
  /** The source waits for more bytes, so no frame is held back for what may follow it. */
  growing?: boolean;
  /** A still with more rows than this may come in batches of about so many. Their rows each count from 0. */
  batchRows?: number;
  /** Other files add to this one, so `blank` columns and where longitudes count from are left to the caller. */
  asTile?: boolean;
  /** Where the bytes of a pipe or gzip wait, for a format that is not read in order. */
  scratchDirectory?: string;
  /** Decodes LAZ on other threads. */
  decodeLaz?: (chunks: LazChunks) => Promise<Uint8Array | undefined>;
  /** Told as soon as the file is known to be a text table. */
  onTextTable?(): void;
}

export type ReaderOptions = ReadOptions & { hindsight: Hindsight };

/** A frame, with what is known of the file so far. */
export interface ReadFrame extends Omit<ParsedFrame, 'description'> {
  description: Description;
  /** Set on a batch that starts its still again, so that those before it are void. */
  restarts?: boolean;
}

/** What a reader knows of one frame. Its notices go to `Input.notices`. */
export interface ParsedFrame {
  frame: Frame;
  description: Omit<Description, 'notices'>;
  /** Set on every batch of a still but its last. */
  unfinished?: boolean;
  /** Columns that have said nothing so far. The still is without those that its last batch names. */
  blank?: string[];
}

/** Reads one format. It throws `CutOff` where the file ends inside a frame. */
export type Reader = (input: Input, options: ReaderOptions) => AsyncGenerator<ParsedFrame>;
