const RESERVED = /^(and|or|not|in|is|to|of|as|all|none|selected|same|byres|around|(ex|pb)?within)$/i;

function enclose(text: string, quote: string): string {
  return quote + text.replaceAll('\\', '\\\\').replaceAll(quote, `\\${quote}`) + quote;
}

/** A column's name as a query writes it. */
export function quoteName(name: string): string {
  return /^[\p{L}_][\p{L}\p{N}_]*$/u.test(name) && !RESERVED.test(name) ? name : enclose(name, '`');
}

/** A value that stays text, and after `==` or `in` matches only itself. */
export function quoteValue(value: string): string {
  return enclose(value, '"');
}

/** As `quoteValue`, but a plain word or number goes without quotes. */
export function tidyValue(value: string): string {
  return /^[\p{L}\p{N}][\p{L}\p{N}_']*$/u.test(value) && !RESERVED.test(value) ? value : quoteValue(value);
}

/** The query for the balls of some classes of a column. The label '' stands for a missing value. */
export function labelsQuery(column: string, labels: readonly string[]): string {
  const values = labels.map(quoteValue);
  return `${quoteName(column)} ${values.length === 1 ? `== ${values[0]}` : `in (${values.join(', ')})`}`;
}
