import type { Roles } from '../data/description.ts';
import { ELEMENTS, findElement } from './elements.ts';
import type { AtomClass } from './names.ts';

const words = (text: string): Set<string> => new Set(text.split(/\s+/));

/** The standard ones, the force fields' names for their charged and bonded forms, and caps. */
const AMINO_ACIDS = words(`ALA ARG ASN ASP CYS GLN GLU GLY HIS ILE LEU LYS MET PHE PRO SER THR TRP TYR VAL
  SEC PYL ASX GLX HID HIE HIP HSD HSE HSP HISA HISB HISD HISE HISH HISP HIS1 HIS2 CYX CYM CYN CYSH CYS1 CYS2
  ASH ASPH ASPP ASN1 GLH GLUH GLUP QLN LYN LSN LYSH LYSN ARN ARGN TYM ALAD ACE NME NMA NHE NH2`);
/** The modified residues that are commonest in chains of the Protein Data Bank. */
const MODIFIED_AMINO_ACIDS =
  words(`UNK MSE SEP TPO PTR HYP PCA PGLU MLY MLZ M3L ALY KCX LLP CSO CSD CSS CSX CME CAS
  OCS SMC SNC YCM FME CXM CGU TYS HIC NEP NLE AIB ABA ORN DAB SAR MVA MLE BMT CRO CR2 NRQ GYS CRQ TPQ
  DAL DAR DSG DAS DCY DGN DGL DHI DIL DLE DLY MED DPN DPR DSN DTH DTR DTY DVA`);
const NUCLEOTIDE = /^(?:[DR]?[ACGTU][35N]?|[DR]?I|DN|N|ADE|CYT|GUA|THY|URA)$/;
const MODIFIED_NUCLEOTIDES = words('PSU 5MC 5MU 1MA 2MG M2G 7MG OMC OMG OMU H2U YYG 4SU 5CM 8OG BRU 6MA A2M');
/** `W`, `WF` and `PW` are Martini's beads. */
const WATER =
  /^(?:HOH|DOD|H2O|D2O|OH2|HHO|OHH|WAT|WATER|SOL|TIP(?:[345]P?|S3)?|T[345][PE]|TP[345]|SPCE?|OPC3?|SWM[46]|HO[45]|W|WF|PW)$/;
/** CHARMM's and the Protein Data Bank's names that are no element's symbol. */
const IONS = words('SOD POT CLA CAL CES LIT RUB BAR CAD IOD ION YB2 YT3 3CO 3NI');
export const HALOGENS = words('F CL BR I');
/** Symbols past uranium are other things' names, as `NO` is nitric oxide's. */
const ION_SYMBOLS = new Set(
  ELEMENTS.slice(0, 92)
    .filter(({ symbol, metal }) => metal || HALOGENS.has(symbol.toUpperCase()))
    .map(({ symbol }) => symbol.toUpperCase()),
);

export type ResidueKind = 'protein' | 'nucleic' | 'water' | 'ion' | 'ligand';

/** By the residue's name alone, so that part of a frame tells as much as the whole. An ion is one atom. */
export function residueKind(name: string): ResidueKind {
  const residue = name.trim().toUpperCase();
  if (WATER.test(residue)) return 'water';
  // AMBER puts N or C before the residues at a chain's ends.
  const inner = /^[NC]...$/.test(residue) ? residue.slice(1) : residue;
  if (AMINO_ACIDS.has(residue) || AMINO_ACIDS.has(inner) || MODIFIED_AMINO_ACIDS.has(residue))
    return 'protein';
  if (NUCLEOTIDE.test(residue) || MODIFIED_NUCLEOTIDES.has(residue)) return 'nucleic';
  return IONS.has(residue) || ION_SYMBOLS.has(residue.replace(/[1-3]?[+-]?$|[+-][1-3]$/, ''))
    ? 'ion'
    : 'ligand';
}

/** `BB` is Martini's bead. */
const PROTEIN_BACKBONE = words('N CA C O BB');
const NUCLEIC_BACKBONE = words("P OP1 OP2 O1P O2P O5' C5' C4' C3' O3' O5* C5* C4* C3* O3*");

/** A test of the labels of a text column. */
export interface ColumnTest {
  column: string | undefined;
  passes(label: string): boolean;
}

/** An atom is of the class if it passes every test of any of the lists. */
export function classTests(name: AtomClass, roles: Roles): ColumnTest[][] {
  const ofKind = (kind: ResidueKind): ColumnTest => ({
    column: roles.residueName,
    passes: (label) => residueKind(label) === kind,
  });
  const named = (backbone: Set<string>): ColumnTest => ({
    column: roles.atomName,
    passes: (label) => backbone.has(label.trim()) === (name === 'backbone'),
  });
  if (name === 'hydrogen')
    return [[{ column: roles.element, passes: (label) => /^[HDT]$/.test(findElement(label)?.symbol ?? '') }]];
  if (name !== 'backbone' && name !== 'sidechain') return [[ofKind(name)]];
  return [
    [ofKind('protein'), named(PROTEIN_BACKBONE)],
    [ofKind('nucleic'), named(NUCLEIC_BACKBONE)],
  ];
}
