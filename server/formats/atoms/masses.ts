import { ELEMENTS, findElement } from '#shared/chemistry/elements';
import { textColumn } from '#shared/data/columns';
import type { Column } from '#shared/data/frame';

/** Standard atomic weights by atomic number, and the longest-lived isotope's where there is none. */
const WEIGHTS =
  `1.008 4.003 6.94 9.012 10.81 12.011 14.007 15.999 18.998 20.18 22.99 24.305 26.982 28.085 30.974
32.06 35.45 39.948 39.098 40.078 44.956 47.867 50.941 51.996 54.938 55.845 58.933 58.693 63.546 65.38 69.723 72.63
74.922 78.971 79.904 83.798 85.468 87.62 88.906 91.224 92.906 95.95 97.907 101.07 102.906 106.42 107.868 112.414
114.818 118.71 121.76 127.6 126.904 131.293 132.905 137.327 138.905 140.116 140.908 144.242 144.913 150.36 151.964
157.25 158.925 162.5 164.93 167.259 168.934 173.054 174.967 178.49 180.948 183.84 186.207 190.23 192.217 195.084
196.967 200.592 204.38 207.2 208.98 208.982 209.987 222.018 223.02 226.025 227.028 232.038 231.036 238.029 237.048
244.064 243.061 247.07`
    .split(/\s+/)
    .map((weight, index): [symbol: string, mass: number] => [ELEMENTS[index].symbol, Number(weight)]);

/** Deuterium, and a carbon that stands for itself and its one to four hydrogens. */
const KNOWN = WEIGHTS.concat(
  [['D', 2.014]],
  [13.019, 14.027, 15.035, 16.043].map((mass) => ['C', mass]),
);

/** People round masses, to 28 or 35.5. */
const ROUNDING = 0.1;

const FLUORINE = 18.998;

/** Lighter than this is a virtual site or a Drude particle. */
export const LEAST_MASS = 0.9;

/** The element of just this mass, or a blank. */
function elementOfMass(mass: number, tolerance = ROUNDING): string {
  const [symbol, weight] = KNOWN.reduce((best, other) =>
    Math.abs(other[1] - mass) < Math.abs(best[1] - mass) ? other : best,
  );
  return Math.abs(weight - mass) <= tolerance ? symbol : '';
}

/** Force fields move up to 3 u to each hydrogen from its atom, join hydrogens to it, or split off a Drude particle. */
function canWeigh(symbol: string, mass: number): boolean {
  if (symbol === 'H') return mass < 4.1;
  const weight = WEIGHTS.find(([other]) => other === symbol)?.[1] ?? Number.NaN;
  if (symbol === 'S') return mass > weight - 3.1 && mass < weight + 1.1;
  if (/^[CNO]$/.test(symbol)) return mass > weight - 9.1 && mass < weight + 4.1;
  return Math.abs(mass - weight) < 0.6;
}

/** The element of an atom with a mass. Its name, or the guess from that, only explains a mass that was altered. */
export function weighedElement(mass: number, name: string, guess: string): string {
  if (mass < LEAST_MASS) return '';
  const exact = elementOfMass(mass, 0.002);
  if (/^[HCNO]$/.test(exact) && mass % 1 !== 0) return exact;
  // A name such as `st` or `SOD` starts as sulphur does.
  const heavy = mass > FLUORINE - ROUNDING ? elementOfMass(mass, 0.02) : '';
  if (heavy) return heavy;
  const initial = findElement(/[a-z]/i.exec(name)?.[0] ?? '')?.symbol ?? '';
  return [guess, initial].find((symbol) => canWeigh(symbol, mass)) ?? elementOfMass(mass);
}

/**
 * The elements of a simulation's types, each by its mass and any label. There are none unless most types have
 * one, since the mass of a bead or of a reduced unit may be an element's by chance.
 */
export function elementsOfTypes(types: readonly { mass: number; label?: string }[]): string[] | undefined {
  const isNamed = ({ label = '' }: (typeof types)[number]): boolean => findElement(label)?.symbol === label;
  if (types.every(({ mass }) => mass % 0.5 === 0 && mass < 12)) return undefined;
  const symbols = types.map((type) => {
    const { mass, label = '' } = type;
    if (Number.isNaN(mass)) return isNamed(type) ? label : '';
    return weighedElement(mass, label, isNamed(type) ? label : '');
  });
  const massive = types.filter(({ mass }) => !(mass < LEAST_MASS));
  return symbols.filter(Boolean).length * 2 > massive.length ? symbols : undefined;
}

/** Gives elements to balls that have none, if their few masses are those of atoms. Grains have sizes. */
export function addElementsOfMasses(columns: Map<string, Column>): void {
  const column = columns.get('mass') ?? columns.get('masses');
  if (column?.kind !== 'number' || ['element', 'radius', 'diameter'].some((name) => columns.has(name)))
    return;
  const masses = new Set<number>();
  for (const mass of column.values) if (masses.add(mass).size > KNOWN.length) return;
  const symbols = elementsOfTypes([...masses].map((mass) => ({ mass })));
  if (!symbols) return;
  const byMass = new Map([...masses].map((mass, index) => [mass, symbols[index]]));
  columns.set(
    'element',
    textColumn(column.values.length, (row) => byMass.get(column.values[row]) ?? ''),
  );
}
