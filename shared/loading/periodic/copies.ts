import { allInOrder } from '../../async/time-slices.ts';
import { type Copy, groupChains, MOST_COPIES } from '../../chemistry/assembly.ts';
import { joinValues } from '../../data/columns.ts';
import type { Assembly } from '../../data/description.ts';
import { findColumn } from '../../data/fields.ts';
import { applyOperator } from '../../projection/transform.ts';
import { ZERO } from '../../projection/vector.ts';
import type { QueryScope } from '../../query/evaluate.ts';
import { withLabels } from '../../query/predicate.ts';
import { inAll, inAny, maskOf } from '../../style/ball-marks.ts';
import type { Periodicity } from '../../style/periodicity.ts';
import { markMatches } from '../match-membership.ts';
import type { Arrangement, Copies, CopyGroup } from './placement.ts';

const MOST_COPIED_BALLS = 200_000_000;

const ONCE: CopyGroup = { has: () => true, copies: [{}] };

async function assemblyGroups(scope: QueryScope, assembly: Assembly): Promise<CopyGroup[]> {
  const [{ frame }, { column }] = [scope, assembly];
  const summary = findColumn(frame, column);
  const lists = groupChains(assembly).filter(({ chains }) => summary || chains.includes(''));
  return allInOrder(lists.length, async (at) => {
    const { chains, copies } = lists[at];
    if (!summary || summary.classes?.every(({ label }) => chains.includes(label))) return { ...ONCE, copies };
    const marks = markMatches(withLabels(column, chains), scope);
    const mask = joinValues(
      await allInOrder(frame.chunks.length, async (chunk) => maskOf(await marks(chunk).load())),
    );
    return { marks, has: (index) => mask[index] === 1, copies };
  });
}

/** A repeat of the cell only shifts. */
function repeatOf(copy: Copy, repeat: Copy): Copy {
  if (!copy.operator || !repeat.operator) return copy.operator ? copy : repeat;
  const shift = applyOperator(repeat.operator, ZERO);
  return {
    name: `${copy.name} ${repeat.name}`,
    operator: copy.operator.map((value, at) => (at % 4 === 3 ? value + shift[at >> 2] : value)),
  };
}

/** An assembly's copies, in each repeat of the cell. `bonded` says whether bonds are drawn. */
export async function listCopies(
  scope: QueryScope,
  arranged: Arrangement,
  wanted: Periodicity,
  bonded: boolean,
): Promise<Copies> {
  const assembly = scope.source.dataset.description.assemblies?.find(({ name }) => name === wanted.assembly);
  const listed = assembly ? await assemblyGroups(scope, assembly) : [];
  const chains = listed.length > 0 ? listed : [ONCE];
  const cells = wanted.repeat.reduce((product, count) => product * count);
  const count = cells * Math.max(...chains.map(({ copies }) => copies.length));
  const most = Math.min(MOST_COPIES, Math.max(1, Math.floor(MOST_COPIED_BALLS / scope.frame.count)));
  if (count > most)
    return {
      groups: [ONCE],
      problem: `It is drawn once, since ${count} copies are over its limit of ${most}.`,
    };
  const marks = inAny(...chains.map((group) => group.marks));
  if (cells === 1 && !wanted.faces) return { groups: chains, marks };
  const { repeatCell } = await import('./repeats.ts');
  const { groups: repeats = [ONCE], seams } =
    (await repeatCell(scope, arranged, wanted, bonded && !assembly)) ?? {};
  const groups = repeats.flatMap((repeat) =>
    chains.map((chain) => ({
      marks: inAll(chain.marks, repeat.marks),
      has: (index: number) => chain.has(index) && repeat.has(index),
      copies: repeat.copies.flatMap((shifted) => chain.copies.map((copy) => repeatOf(copy, shifted))),
    })),
  );
  return { groups, marks, seams };
}
