import { AtomLines } from '../../atoms/atom-lines.ts';
import { CutOff, FormatError } from '../../format-error.ts';
import type { Input } from '../../input/input.ts';
import type { ParsedFrame, Reader, ReadOptions } from '../../reader.ts';
import type { Dialect } from './atom-records.ts';
import { isAtom, lastRecords } from './last-records.ts';
import { Models } from './models.ts';
import { PdbAtoms } from './pdb-atoms.ts';
import { PqrAtoms } from './pqr-atoms.ts';

/** Models wait for what may follow the last of them, up to this many atoms. Then the reader looks ahead. */
const WAITING_ATOMS = 200_000;
/** Records have 80 columns, and what editors add after them says nothing. */
const LINE_COLUMNS = 200;
/** A line this long has room for a second atom, whose line end was lost. */
const TWO_ATOMS = 108;

/** The records that may hold three numbers and are no atoms. */
const OTHER_RECORD =
  /^(REMARK|CRYST1|ORIGX|SCALE|MTRIX|TVECT|ANISOU|SIGATM|SIGUIJ|HEADER|TITLE|COMPND|USER|JRNL|MODEL|ABOX|VECT)/;
/** By its start, or by a residue number before three coordinates. */
const LIKE_AN_ATOM =
  /^\W*(ATOM|HETAT)M?[\s\d]|[ A-Z-]\d+[A-Z]? +-?\d{1,4}\.\d{3} *-?\d{1,4}\.\d{3} *-?\d{1,4}\.\d{3}/i;

export function resemblesPdb(lines: readonly string[]): boolean {
  return lines.some((line) =>
    /^(ATOM {2}|HETATM).{24}[ \d-]{4}\.|^(HEADER {4}|CRYST1 |REMARK {3}\d)/.test(line),
  );
}

export function resemblesPdbqt(lines: readonly string[]): boolean {
  return lines.some((line) => /^(ATOM {2}|HETATM).{60} {3,4}[-+ ]{1,2}\d\.\d{3} [A-Z]\w{0,2} *$/.test(line));
}

/** Charge and radius have more decimals than occupancy and B factor, or else the columns are not PDB's. */
export function resemblesPqr(lines: readonly string[]): boolean {
  const atom = lines.find((line) => /^(ATOM|HETATM)[\s\d]/.test(line))?.slice(0, LINE_COLUMNS) ?? '';
  if (!/(\.\d+[\s-]+\d+){4}\.\d+(\s+[a-z]{1,2})?\s*$/i.test(atom)) return false;
  return !/^.{34}\..{7}\..{7}\./.test(atom) || /^.{54} *-?\d\.\d{3,} +\d\.\d+/.test(atom);
}

/** The wwPDB format, version 3.3, and what simulation programs make of it. */
export const readPdb: Reader = (input, options) => readModels(input, options, (lines) => new PdbAtoms(lines));

/** AutoDock's receptors, ligands and poses. */
export const readPdbqt: Reader = (input, options) =>
  readModels(input, options, (lines) => new PdbAtoms(lines, 'PDBQT'));

/** The charges and radii of PDB2PQR and APBS. */
export const readPqr: Reader = (input, options) => readModels(input, options, (lines) => new PqrAtoms(lines));

async function* readModels(
  input: Input,
  { growing }: ReadOptions,
  dialect: Dialect,
): AsyncGenerator<ParsedFrame> {
  if (!growing) input.keep?.();
  const lines = new AtomLines(input);
  const models = new Models();
  let atoms = dialect(lines);
  let damaged = 0;
  let firstDamage: { line: number; cause: string } | undefined;
  let cutLine: number | undefined;
  let inModel = false;
  let lookedAhead = false;

  function noteDamage(cause: string): void {
    damaged++;
    firstDamage ??= { line: lines.number, cause };
  }

  function addAtom(): boolean {
    if (!isAtom(lines)) return lines.startsWith('ANISOU');
    if (lines.unterminated && atoms.isCutShort()) cutLine = lines.number;
    const fault = atoms.add();
    if (fault) noteDamage(fault);
    else if (lines.end - lines.start >= TWO_ATOMS && /ATOM {2}|HETATM/.test(lines.text(54, LINE_COLUMNS))) {
      atoms.skip();
      noteDamage('two atoms share the line');
    }
    return true;
  }

  function endModel(): void {
    inModel = false;
    if (firstDamage) {
      const { line, cause } = firstDamage;
      if (line === cutLine && damaged === atoms.count)
        throw lines.cutOff('the file is cut off inside its first atom');
      // So much damage means another format, whose other lines may be misread too.
      if (models.atomCount === 0 && damaged * 2 > atoms.count)
        throw new FormatError(input.name, `line ${line}`, cause);
      if (line !== cutLine) input.notices.add(`The first damaged atom is on line ${line}: ${cause}.`);
    }
    if (atoms.count === 0) return;
    models.add(atoms);
    atoms = dialect(lines);
  }

  try {
    while (lines.next() || (await lines.read())) {
      if (isAtom(lines)) {
        if (models.anyWaiting && models.atomCount > WAITING_ATOMS) {
          if (!lookedAhead) await models.readAhead(() => lastRecords(input));
          lookedAhead = true;
          yield* models.release();
        }
        models.startAtoms();
        lines.back();
        if (await lines.each(addAtom)) lines.back();
        continue;
      }
      const line = lines.text(0, LINE_COLUMNS);
      const record = line.slice(0, 6).trim();
      if (record === 'END' || record === 'ENDMDL' || record.startsWith('MODEL')) {
        endModel();
        inModel = record.startsWith('MODEL');
        if (record === 'END') models.header.structures = [];
        if (growing) yield* models.release();
      } else if (lines.unterminated && /^(A|AT|ATO|H|HE|HET|HETA|HETAT)$/.test(line)) cutLine = lines.number;
      else if (!OTHER_RECORD.test(line) && LIKE_AN_ATOM.test(line)) {
        atoms.skip();
        noteDamage('the line does not start with ATOM or HETATM');
      } else models.read(line);
    }
    const isShort = (inModel || atoms.count > 0) && atoms.count < models.lastCount;
    if (models.atomCount > 0 && (isShort || cutLine)) throw lines.cutOff('the file ends inside a model');
    if (cutLine) input.notices.add(`The file is cut off inside the atom on line ${cutLine}.`);
    else if (inModel && models.atomCount === 0)
      input.notices.add('The model has no ENDMDL, so the file may be cut off.');
    endModel();
  } catch (error) {
    if (error instanceof CutOff) yield* models.release();
    throw error;
  }
  yield* models.release();
  if (models.missedBonds && !growing)
    input.notices.add('The bonds are listed amid the models, and those long before them go without.');
}
