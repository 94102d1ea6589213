import type { Part } from '../style/style.ts';

/** In ångströms. */
export const POCKET_REACH = 5;
const CONTACT_REACH = 3.5;
/** No element has this colour, and it shows on light and on dark. */
const CENTRE_CARBON = '#35c759';
/** Thin enough to see the side chains past it. */
const CARTOON_SCALE = 0.45;

const NAMES = {
  residues: 'Pocket',
  solvent: 'Pocket water and ions',
  centre: 'Pocket centre',
  contacts: 'Pocket contacts',
};

/** A pocket as queries. Where its centre and its walls are in different layers, each layer has only its own. */
export interface Pocket {
  centre?: string;
  /** The atoms near the centre. By default, those within reach of it in each frame. */
  near?: string;
  /** Whether the centre is part of a chain, and so is drawn as its neighbours are. */
  inChain?: boolean;
}

const isChain = ({ shape }: Part): boolean => shape === 'cartoon' || shape === 'trace';

export function hasPocket(parts: readonly Part[]): boolean {
  return withoutPocket(parts).length < parts.length;
}

export function withoutPocket(parts: readonly Part[]): Part[] {
  return parts
    .filter(({ name }) => !Object.values(NAMES).includes(name))
    .map((part) => {
      const { scale, ...unscaled } = part;
      return isChain(part) && scale === CARTOON_SCALE ? unscaled : part;
    });
}

/** Some parts, with a pocket in place of any that they had. */
export function withPocket(parts: readonly Part[], { centre, near, inChain }: Pocket): Part[] {
  const colour = { by: 'element' } as const;
  const touching = centre && `within ${CONTACT_REACH} of (${centre})`;
  const walls: Part = {
    name: NAMES.residues,
    query: `(protein or nucleic) and same residue as (${near ?? `within ${POCKET_REACH} of (${centre})`})`,
    shape: 'sticks',
    colour,
    scale: 0.75,
    labels: { by: 'residue' },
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
    isChain(part) ? { scale: CARTOON_SCALE, ...part } : part,
  );
  return [...others, walls, ...(centre ? middle : [])];
}
