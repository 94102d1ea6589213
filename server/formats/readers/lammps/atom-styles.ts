import { words } from '../../text/characters.ts';

const ON_MOLECULES = 'id mol type x y z';

/** The columns of each atom style, as `read_data` lists them. Three image flags may follow. */
const STYLES = new Map(
  Object.entries({
    atomic: 'id type x y z',
    charge: 'id type q x y z',
    molecular: ON_MOLECULES,
    full: 'id mol type q x y z',
    sphere: 'id type diameter density x y z',
    ellipsoid: 'id type ellipsoidflag density x y z',
    dipole: 'id type q x y z mux muy muz',
    bond: ON_MOLECULES,
    angle: ON_MOLECULES,
    amoeba: 'id mol type q x y z',
    body: 'id type bodyflag mass x y z',
    'bpm/sphere': 'id mol type diameter density x y z',
    dielectric: 'id mol type q x y z mux muy muz area ed em epsilon curvature',
    dpd: 'id type theta x y z',
    edpd: 'id type temperature cv x y z',
    electron: 'id type q espin eradius x y z',
    line: 'id mol type lineflag density x y z',
    mdpd: 'id type rho x y z',
    meso: 'id type rho esph cv x y z',
    peri: 'id type volume density x y z',
    sph: 'id type rho esph cv x y z',
    spin: 'id type x y z spx spy spz sp',
    template: 'id mol type template-index template-atom x y z',
    tri: 'id mol type triangleflag density x y z',
  }).map(([style, columns]) => [style, words(columns)]),
);
/** The styles that are told by their values, likeliest first. */
const COMMON = ['atomic', 'charge', 'molecular', 'full', 'sphere', 'dipole'];
const IMAGE_FLAGS = ['ix', 'iy', 'iz'];
const WHOLE = /^[-+]?\d+$/;

export interface AtomStyle {
  name: string;
  columns: string[];
  /** Whether the values could also be those of another style. */
  isGuess: boolean;
}

/** Finds the columns from the style in the heading's comment if the first rows bear that out, or else from those. */
export function findStyle(
  comment: string,
  rows: readonly string[][],
  { typeCount, hasBonds }: { typeCount: number; hasBonds: boolean },
): AtomStyle | undefined {
  const width = rows[0]?.length ?? 0;
  const isType = (text: string): boolean =>
    /^[a-z]/i.test(text) || (WHOLE.test(text) && Number(text) >= 1 && Number(text) <= typeCount);
  const fitsColumn = (name: string, text = ''): boolean =>
    name === 'type' ? isType(text) : !/^(id|mol|i[xyz])$/.test(name) || WHOLE.test(text);

  function columnsOf(style: string): string[] | undefined {
    const own = STYLES.get(style) ?? [];
    const columns = width === own.length + 3 ? [...own, ...IMAGE_FLAGS] : own;
    const fits = rows.every((row) => columns.every((name, at) => fitsColumn(name, row[at])));
    return own.length > 0 && columns.length === width && fits ? columns : undefined;
  }

  const stated = words(comment)[0]?.toLowerCase().replace(/\/kk$/, '') ?? '';
  // Every hybrid style starts as the atomic one does, and the file does not say what follows.
  if (stated === 'hybrid') return { name: stated, columns: STYLES.get('atomic') ?? [], isGuess: false };
  const columns = columnsOf(stated);
  if (columns) return { name: stated, columns, isGuess: false };
  const fitting = COMMON.flatMap((name) => {
    const columns = columnsOf(name);
    return columns ? { name, columns } : [];
  });
  const best = (hasBonds ? fitting.find(({ columns }) => columns.includes('mol')) : undefined) ?? fitting[0];
  return best && { ...best, isGuess: fitting.length > 1 && !hasBonds };
}
