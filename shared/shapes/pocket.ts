import type { Part } from '../style/style.ts';
import { isChain } from './parts.ts';

/** In ångströms. */
export const POCKET_REACH = 5;
const CONTACT_REACH = 3.5;
/** No element has this colour, and it shows on light and on dark. */
const CENTRE_CARBON = '#35c759';
/** The chains step back, so that the side chains show. */
const FAINT = { scale: 0.65, opacity: 0.3 };

const NAMES = {
  residues: 'Pocket',
  solvent: 'Pocket water and ions',
  centre: 'Pocket centre',
  contacts: 'Pocket contacts',
};

/** A pocket as queries. Where its centre and its walls are in different layers, each layer has only its own. */
export interface Pocket {
  centre?: string;
  /** In a layer without the centre, the atoms that are near it. */
  near?: string;
  /** The copies that the centre and the walls are in, where some are not the file's own atoms. */
  copies?: string[];
  /** Whether the centre is part of a chain, and so is drawn as its neighbours are. */
  inChain?: boolean;
  /** Whether the centre's layer has no chains round it. */
  alone?: boolean;
}

export function hasPocket(parts: readonly Part[]): boolean {
  return withoutPocket(parts).length < parts.length;
}

export function withoutPocket(parts: readonly Part[]): Part[] {
  return parts
    .filter(({ name }) => !Object.values(NAMES).includes(name))
    .map((part) => {
      const { scale, opacity, ...plain } = part;
      return scale === FAINT.scale && opacity === FAINT.opacity ? plain : part;
    });
}

/** Some parts, with a pocket in place of any that they had. */
export function withPocket(parts: readonly Part[], { centre, near, copies, inChain, alone }: Pocket): Part[] {
  const colour = { by: 'element' } as const;
  const touching = centre && `within ${CONTACT_REACH} of (${centre})`;
  const walls: Part = {
    name: NAMES.residues,
    query: `(protein or nucleic) and same residue as (${near ?? `within ${POCKET_REACH} of (${centre})`})`,
    shape: 'sticks',
    colour,
    scale: 0.75,
    labels: { by: 'residue', ...(copies && { copies }) },
  };
  const middle: Part[] = [
    {
      name: NAMES.solvent,
      query: `not (protein or nucleic) and same residue as (${touching})`,
      shape: 'ball-and-stick',
      colour,
    },
    {
      name: NAMES.centre,
      query: centre,
      shape: 'ball-and-stick',
      colour: { ...colour, carbon: CENTRE_CARBON },
      ...(inChain && { shape: 'sticks', scale: walls.scale }),
    },
    { name: NAMES.contacts, query: touching, shape: 'contacts' },
  ];
  const others = withoutPocket(parts).map((part) =>
    isChain(part) && (part.scale ?? part.opacity ?? null) === null ? { ...part, ...FAINT } : part,
  );
  if (alone) return [...others, ...middle.filter(({ name }) => name === NAMES.centre)];
  return [...others, walls, ...(centre ? middle : [])];
}
