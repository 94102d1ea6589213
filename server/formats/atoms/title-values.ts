import type { Description } from '#shared/data/description';
import type { Frame } from '#shared/data/frame';
import { parseNumber } from '../text/decimal.ts';

/** Real titles are a few hundred characters, and a model's descriptors in extended XYZ some thousands. */
const LONGEST_TITLE = 20_000;
/** More would swell every frame's entry in the manifest. */
const MOST_VALUES = 64;

/** `name=value` or `name: value`, and the unit of time that may follow. A value in brackets or quotes is one value. */
const PAIR =
  /(?<![\w./-])([a-z][\w./-]{0,60})"?\s{0,20}[=:]\s{0,40}("[^"]*"|\{[^{}]*\}|[^\s,;"]+)(?:\s{0,4}\(?([fpn]s)\b(?!\s*=))?/gi;

/** The finite ones among named numbers, as a frame's own values. */
export function frameValues(named: Iterable<readonly [string, number]>): Frame['values'] {
  const kept = [...named].filter(([, value]) => Number.isFinite(value)).slice(0, MOST_VALUES);
  return kept.length > 0
    ? Object.fromEntries(kept.map(([name, value]) => [name.slice(0, 200), value]))
    : undefined;
}

/** The time and other numbers that programs put in a frame's title. `T` is a temperature, and `t` a time. */
export function readTitle(title: string): Pick<Frame, 'time' | 'values'> & Pick<Description, 'timeUnit'> {
  const pairs = [...title.slice(0, LONGEST_TITLE).matchAll(PAIR)]
    .map(([, name, text, unit]) => ({
      name,
      value: parseNumber(text.replace(/"|[fpn]s$/g, '').trim()),
      unit: (unit ?? /\d([fpn]s)$/.exec(text)?.[1])?.toLowerCase() as Description['timeUnit'],
    }))
    .filter(({ value }) => Number.isFinite(value));
  const named = (pattern: RegExp): (typeof pairs)[number] | undefined =>
    pairs.find(({ name }) => pattern.test(name));
  const time = named(/^time$/i) ?? named(/^t$/);
  const step = time ? undefined : named(/^timestep$/i);
  // CP2K writes "i = 1, time = 0.500, E = -34.4", in femtoseconds.
  const usualUnit = time && named(/^i$/) && named(/^E$/) ? 'fs' : undefined;
  return {
    time: (time ?? step)?.value,
    timeUnit: step ? 'step' : (time?.unit ?? usualUnit),
    values: frameValues(
      pairs.filter((pair) => pair !== time && pair !== step).map(({ name, value }) => [name, value] as const),
    ),
  };
}
