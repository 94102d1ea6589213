import { inTurn, inTurns } from '../async/time-slices.ts';
import { findContacts } from '../chemistry/find-contacts.ts';
import { inBatches, type ShapeMembers, type StickLinks } from './shape.ts';
import { dashes, linkStrokes } from './strokes.ts';

const DASHES = dashes(5, 0.14, 0.86);

export async function linkContacts({ positions, column }: ShapeMembers): Promise<StickLinks[]> {
  const [elements, alternateLocations, atomNames, residueNames] = await Promise.all(
    (['element', 'alternateLocation', 'atomName', 'residueName'] as const).map(column),
  );
  if (!elements) return [];
  const pairs = await inTurns(
    findContacts({ positions, elements, alternateLocations, atomNames, residueNames }),
  );
  return inTurn(() =>
    inBatches(pairs).map((own) =>
      linkStrokes(
        Array.from({ length: own.length / 2 }).flatMap((_, at) =>
          DASHES.map((span) => ({ from: own[2 * at], to: own[2 * at + 1], span })),
        ),
      ),
    ),
  );
}
