export { FormatError } from './format-error.ts';
export { fileSource } from './input/file-source.ts';

export { readFrames } from './read-frames.ts';
export type { ReadFrame, ReadOptions, Source } from './reader.ts';
