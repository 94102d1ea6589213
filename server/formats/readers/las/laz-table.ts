/** LASzip codes the list of a file's chunks with Amir Said's adaptive arithmetic coder, in these sizes. */
const LEAST_LENGTH = 2 ** 24;
const SYMBOL_RANGE = 2 ** 15;
const BIT_RANGE = 2 ** 13;
/** Of a difference, only so many of the highest bits have a model. */
const MODELLED_BITS = 8;

/** How often each symbol has come. Its shares are worked out afresh at lengthening intervals. */
class SymbolModel {
  readonly starts: number[] = [];
  #counts: number[];
  #total: number;
  #interval: number;
  #left: number;

  constructor(symbols: number) {
    this.#counts = new Array(symbols).fill(1);
    this.#total = symbols;
    this.#interval = this.#left = (symbols + 6) >> 1;
    this.#share();
  }

  count(symbol: number): void {
    this.#counts[symbol]++;
    if (--this.#left > 0) return;
    this.#total += this.#interval;
    if (this.#total > SYMBOL_RANGE) {
      this.#counts = this.#counts.map((count) => (count + 1) >> 1);
      this.#total = this.#counts.reduce((sum, count) => sum + count);
    }
    this.#share();
    this.#interval = this.#left = Math.min((5 * this.#interval) >> 2, 8 * (this.#counts.length + 6));
  }

  #share(): void {
    const scale = Math.floor(2 ** 31 / this.#total);
    let sum = 0;
    for (const [symbol, count] of this.#counts.entries()) {
      this.starts[symbol] = (scale * sum) >>> 16;
      sum += count;
    }
  }
}

class BitModel {
  readonly starts = [0, BIT_RANGE / 2];
  #zeros = 1;
  #total = 2;
  #interval = 4;
  #left = 4;

  count(bit: number): void {
    this.#zeros += 1 - bit;
    if (--this.#left > 0) return;
    this.#total += this.#interval;
    if (this.#total > BIT_RANGE) {
      this.#zeros = (this.#zeros + 1) >> 1;
      this.#total = Math.max((this.#total + 1) >> 1, this.#zeros + 1);
    }
    this.starts[1] = (this.#zeros * Math.floor(2 ** 31 / this.#total)) >>> 18;
    this.#interval = this.#left = Math.min((5 * this.#interval) >> 2, 64);
  }
}

/** Gives a function that reads the next number of a series, as its difference from the one before. */
export function createTableDecoder(bytes: Buffer): (series: 0 | 1) => number {
  let value = bytes.length >= 4 ? bytes.readUInt32BE() : 0;
  let length = 2 ** 32 - 1;
  let offset = 4;

  function narrow(from: number, to: number): void {
    value -= from;
    for (length = to - from; length > 0 && length < LEAST_LENGTH; length *= 256)
      value = value * 256 + (bytes[offset++] ?? 0);
  }

  function readSymbol(model: SymbolModel | BitModel): number {
    const { starts } = model;
    const unit = Math.floor(length / (model instanceof BitModel ? BIT_RANGE : SYMBOL_RANGE));
    const symbol = Math.max(
      0,
      starts.findLastIndex((start) => start * unit <= value),
    );
    narrow(starts[symbol] * unit, symbol + 1 < starts.length ? starts[symbol + 1] * unit : length);
    model.count(symbol);
    return symbol;
  }

  function readBits(bits: number): number {
    if (bits > 19) return readBits(16) + readBits(bits - 16) * 2 ** 16;
    const unit = Math.floor(length / 2 ** bits);
    const read = Math.floor(value / unit);
    narrow(read * unit, (read + 1) * unit);
    return read;
  }

  const widths = [new SymbolModel(33), new SymbolModel(33)];
  const models = Array.from({ length: 32 }, (_, bits) =>
    bits === 0 ? new BitModel() : new SymbolModel(2 ** Math.min(bits, MODELLED_BITS)),
  );

  function readDifference(series: number): number {
    const bits = readSymbol(widths[series]);
    if (bits === 32) return -(2 ** 31);
    let code = readSymbol(models[bits]);
    if (bits === 0) return code;
    if (bits > MODELLED_BITS) code = code * 2 ** (bits - MODELLED_BITS) + readBits(bits - MODELLED_BITS);
    return code >= 2 ** (bits - 1) ? code + 1 : code - (2 ** bits - 1);
  }

  const latest = [0, 0];
  return (series) => {
    latest[series] = (latest[series] + readDifference(series)) >>> 0;
    return latest[series];
  };
}
