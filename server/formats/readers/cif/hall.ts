import { compose, type Operation, parseOperation } from './operations.ts';

/** Every shift in a space group is a whole number of twelfths. */
const TWELFTHS = 12;
const MOST_OPERATIONS = 192;

/** By order and axis. The axes `'` and `"` are the diagonals of the ab face, and `*` is the body diagonal. */
const ROTATIONS: Record<string, string | undefined> = {
  '1z': 'x,y,z',
  '2x': 'x,-y,-z',
  '2y': '-x,y,-z',
  '2z': '-x,-y,z',
  "2'": '-y,-x,-z',
  '2"': 'y,x,-z',
  '3z': '-y,x-y,z',
  '3*': 'z,x,y',
  '4z': '-y,x,z',
  '6z': 'x-y,x,z',
};
/** In twelfths along a, b and c. Capitals are a lattice's centrings. */
const SHIFTS: Record<string, string> = {
  ...{ a: '600', b: '060', c: '006', n: '666', u: '300', v: '030', w: '003', d: '333' },
  ...{ P: '', A: '066', B: '606', C: '660', I: '666', R: '844', F: '066 606' },
};

function shiftBy(twelfths: string): Operation {
  const [a, b, c] = [...twelfths].map(Number);
  return [1, 0, 0, a, 0, 1, 0, b, 0, 0, 1, c];
}

const inverted = (operation: Operation): Operation => operation.map((value) => -value);

function generatorOf(symbol: string, index: number, orderBefore?: string): Operation | undefined {
  const parts = /^(-?)([12346])([1-5]?)([xyz'"*]?)([abcnuvwd]*)$/.exec(symbol);
  if (!parts) return undefined;
  const [, minus, order, screw, axis, shifts] = parts;
  const secondAxis = orderBefore === '2' || orderBefore === '4' ? 'x' : "'";
  const usualAxis = index === 1 && order === '2' ? secondAxis : index === 2 && order === '3' ? '*' : 'z';
  const rotation = parseOperation(ROTATIONS[order + (axis || usualAxis)] ?? '');
  if (!rotation) return undefined;
  const turn = (minus ? inverted(rotation) : rotation).with(11, (TWELFTHS * Number(screw)) / Number(order));
  return [...shifts].reduce((operation, letter) => compose(shiftBy(SHIFTS[letter]), operation), turn);
}

/** All products of the generators, with their shifts within the cell. */
function closure(generators: readonly Operation[]): Operation[] | undefined {
  const group = new Map([[String(shiftBy('000')), shiftBy('000')]]);
  for (const member of group.values()) {
    for (const generator of generators) {
      const product = compose(generator, member).map((value, at) =>
        at % 4 === 3 ? ((value % TWELFTHS) + TWELFTHS) % TWELFTHS : value,
      );
      if (group.set(String(product), product).size > MOST_OPERATIONS) return undefined;
    }
  }
  return [...group.values()];
}

/** The operations of a Hall symbol such as `-P 2ybc` (Acta Crystallographica A37, 517), if it is a tabulated kind. */
export function operationsOfHall(symbol: string): Operation[] | undefined {
  const parts = /^(-?)([PABCIRF])((?: [^\s(]{1,10}){1,4})(?: \(0 0 (-?\d)\))?$/i.exec(symbol);
  if (!parts) return undefined;
  const [, centric, lattice, listed, originShift = '0'] = parts;
  const symbols = listed.trim().toLowerCase().split(' ');
  const generators = symbols.map((each, index) =>
    generatorOf(each, index, /\d/.exec(symbols[index - 1] ?? '')?.[0]),
  );
  if (!generators.every((generator) => generator !== undefined)) return undefined;
  const centrings = SHIFTS[lattice.toUpperCase()].match(/\d+/g)?.map(shiftBy) ?? [];
  const [forth, back] = [1, -1].map((sign) => shiftBy('000').with(11, sign * Number(originShift)));
  return closure(
    [...generators, ...centrings, ...(centric ? [inverted(shiftBy('000'))] : [])].map((generator) =>
      compose(forth, compose(generator, back)),
    ),
  )?.map((operation) => operation.map((value, at) => (at % 4 === 3 ? value / TWELFTHS : value)));
}
