import { residueKind } from '#shared/chemistry/atom-classes';
import { findElement } from '#shared/chemistry/elements';
import { usualSymbol } from '../frames/roles.ts';

/** What CHARMM and other force fields call single ions. */
const IONS = new Map(
  Object.entries({
    SOD: 'Na',
    POT: 'K',
    CLA: 'Cl',
    CAL: 'Ca',
    CES: 'Cs',
    LIT: 'Li',
    RUB: 'Rb',
    BAR: 'Ba',
    CAD: 'Cd',
  }),
);
/** Symbols that no common naming of light atoms produces, unlike CA, CD, NE, HG or SG. */
const PLAINLY_TWO_LETTERS = /^(CL|BR|FE|ZN|MG|MN|CU|LI|AL|SI|SE|AU|AG|PT|TI|ZR|MO|AR|KR|XE|RU|RH|IR)/;

/** Whether a name is that of a massless point: a water's charge, a lone pair, or the dummy mass of a methyl or amine. */
export function isVirtualSite(atom: string, residue: string): boolean {
  const kind = residueKind(residue);
  if (kind === 'water' && /^(M|OM|EP|L\d|IW|DW)/i.test(atom)) return true;
  if ((kind === 'protein' || kind === 'nucleic') && /^M[CN]/.test(atom)) return true;
  return /^(MW\d?|EPW?\d?|LP\w*|M[CN]H3\w?)$/.test(atom);
}

/** Beads of Martini, SIRAH and SPICA whose names no force field gives to an atom. */
export function isBeadName(atom: string, residue: string): boolean {
  if (/^(BB[1-3]?|BAS|PO4|GL[12]|ROH|EST[12]|GB[BM]|W[NP][12])$/.test(atom)) return true;
  const kind = residueKind(residue);
  return (kind === 'water' && /^W[FPM]?$/.test(atom)) || (kind === 'protein' && /^G[CNO]$/.test(atom));
}

/**
 * GROMOS and old entries start a cofactor's names with a letter for its part: `AC5*` is a carbon of the adenosine,
 * `NO7` an oxygen of the nicotinamide and `FN10` a nitrogen of the flavin.
 */
function withoutPartLetter(name: string, residue: string): string {
  const isPart =
    /^A([CNOH]\d|P[ABG]?$|OP)/.test(name) ||
    (/^(NA[DPHI]|NDP)/.test(residue) && /^N([CNOH]\d|P$|OP)/.test(name)) ||
    (/^(FMN|FAD)/.test(residue) && /^F[CNOH][M\d]/.test(name));
  return isPart ? name.slice(1) : name;
}

/**
 * The element of an atom that has only a name. `CA` is calcium only in a residue of its own, or where the file
 * has `marked` the name as starting with a symbol of two letters.
 */
export function guessElement(atom: string, residue: string, marked = false): string {
  if (isVirtualSite(atom, residue)) return '';
  const kind = residueKind(residue);
  const ownResidue = residue.replace(/[^a-z]/gi, '').toUpperCase();
  const alone = kind === 'ion' || atom.replace(/[^a-z]/gi, '').toUpperCase() === ownResidue;
  const name = alone ? atom : withoutPartLetter(atom, residue);
  const letters = /^\d*([a-z]*)/i.exec(name)?.[1] ?? '';
  const upper = letters.toUpperCase();
  const ion = IONS.get(upper);
  if (ion && alone) return ion;
  const isOrganic = kind === 'protein' || kind === 'nucleic' || /^UREA?$/.test(ownResidue);
  if (isOrganic && /^(?!SE|CL\d)[HCNOSP]/.test(upper + name.slice(letters.length))) return upper[0];
  const pair = letters.slice(0, 2);
  const twoLetters =
    ((alone || marked) && letters.length === 2 && !/^H.\d/.test(name)) ||
    /^[A-Z][a-z]$/.test(pair) ||
    PLAINLY_TWO_LETTERS.test(upper);
  if (twoLetters && findElement(pair)) return usualSymbol(pair);
  if (/^[HCNOSPFBKIDUVWY]/.test(upper) && !upper.startsWith('DU')) return upper[0];
  return findElement(letters) ? usualSymbol(letters) : '';
}
