// Rows that are read together, a column at a time. The engine compiles the address and length of a constant array
// into a loop, which makes it a third quicker. They are used only between two waits, so readings can share them.

export const RUN_ROWS = 2 ** 12;
export const RUN_BYTES = 2 ** 17;

/** A copy of the lines, with a word to spare after them. */
export const runBytes = Buffer.alloc(RUN_BYTES + 4);
export const runWords = new DataView(runBytes.buffer);
/** The rows' numbers, field after field. */
export const runNumbers = new Float64Array(2 ** 14);
/** In the same order, where each text starts and ends. */
export const runSpans = new Int32Array(2 * runNumbers.length);
