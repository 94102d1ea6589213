import { expect, it } from 'vitest';
import { formatTime } from '#shared/room/clock';
import { formatCoordinate, formatNumber, parseNumber } from '../../client/widgets/numbers.ts';

it('shows all of a typed number, and enough of a computed one', () => {
  for (const typed of [0, 100.00002, 674563.12, 4877123.456, -0.00031, 1e30]) {
    expect(Number(formatNumber(typed))).toBe(typed);
  }
  expect(formatNumber(0.1 + 0.2)).toBe('0.3');
  expect(formatNumber(Math.PI)).toBe('3.142');
  expect(formatNumber(674571.6500134277)).toBe('674571.65');
  expect(formatNumber(Math.fround(100.00002), 0.001)).toBe('100.000023');
});

it('reads numbers as people type them, and nothing else', () => {
  const english = {
    '2,400': 2400,
    '2,4': 2.4,
    '0,125': 0.125,
    '1,234.5': 1234.5,
    '1.234,5': 1234.5,
    '1.234.567': 1234567,
    '2.400': 2.4,
    '−3': -3,
    ' 12 000 ': 12000,
    '1e-3': 0.001,
  };
  for (const [text, value] of Object.entries(english)) expect(parseNumber(text, 'en'), text).toBe(value);
  expect(parseNumber('2,400', 'de')).toBe(2.4);
  expect(parseNumber('2,400,000', 'de')).toBe(2_400_000);
  for (const text of ['', 'abc', '1,2,3', '0x10', 'Infinity', '1e999', '3 m'])
    expect(parseNumber(text, 'en'), text).toBeNaN();
});

it("gives coordinates in the file's steps, and times with their unit", () => {
  expect(formatCoordinate(674571.6500134277, 0.01)).toBe('674571.65');
  expect(formatCoordinate(12.00025001, 0.00025)).toBe('12.00025');
  expect(formatCoordinate(1.23456789)).toBe('1.23456789');
  expect([formatTime(40, 'ps'), formatTime(2000, 'step'), formatTime(0.5)]).toEqual([
    '40 ps',
    'step 2,000',
    't 0.5',
  ]);
});
