import type { Assembly } from '#shared/data/description';
import type { Frame } from '#shared/data/frame';
import { MAX_OPERATORS } from '../../atoms/assemblies.ts';
import { compose, type Operation } from './operations.ts';
import { itemOf, type Row, type Tables } from './tables.ts';

function operatorOf(row: Row): Operation {
  return [1, 2, 3]
    .flatMap((axis) => [`matrix[${axis}][1]`, `matrix[${axis}][2]`, `matrix[${axis}][3]`, `vector[${axis}]`])
    .map((item) => Number.parseFloat(itemOf(row, item)));
}

/**
 * An expression is a list such as `1,2,5-8`, or a product of lists such as `(1-60)(61-88)`, whose last acts first.
 * There is no result if it names an unknown operator or makes more than `most`.
 */
function expand(
  expression: string,
  known: ReadonlyMap<string, Operation>,
  most: number,
): Operation[] | undefined {
  let product: Operation[] | undefined;
  for (const list of expression.replace(/\s/g, '').match(/[^()]+/g) ?? []) {
    const factors: Operation[] = [];
    for (const entry of list.split(',')) {
      const [, first, last] = (/^(\d{1,9})-(\d{1,9})$/.exec(entry) ?? []).map(Number);
      const length = known.has(entry) ? 1 : last - first + 1;
      if (!(length > 0 && (factors.length + length) * (product?.length ?? 1) <= most)) return undefined;
      for (let step = 0; step < length; step++) {
        const factor = known.get(entry) ?? known.get(String(first + step));
        if (!factor) return undefined;
        factors.push(factor);
      }
    }
    product = product?.flatMap((outer) => factors.map((inner) => compose(outer, inner))) ?? factors;
  }
  return product;
}

/** An assembly with a group that cannot be made is left out. */
export function readAssemblies(tables: Tables, { columns }: Frame): Assembly[] {
  const known = new Map(
    tables.rows('pdbx_struct_oper_list').map((row) => [itemOf(row, 'id'), operatorOf(row)]),
  );
  const details = new Map(
    tables
      .rows('pdbx_struct_assembly')
      .map((row) => [itemOf(row, 'id'), itemOf(row, 'oligomeric_details', 'details')]),
  );
  const column = columns.has('subchain') ? 'subchain' : 'chain';
  const assemblies = new Map<string, Assembly>();
  const broken = new Set<string>();
  let room = MAX_OPERATORS;
  for (const row of tables.rows('pdbx_struct_assembly_gen')) {
    const name = itemOf(row, 'assembly_id');
    const operators = expand(itemOf(row, 'oper_expression'), known, room);
    if (!operators) {
      broken.add(name);
      // A failure may have cost as much as a success, so it uses up room too.
      room -= MAX_OPERATORS / 100;
      continue;
    }
    room -= operators.length;
    const assembly = assemblies.get(name) ?? {
      name,
      details: details.get(name)?.slice(0, 200) || undefined,
      column,
      groups: [],
    };
    assembly.groups.push({ chains: [...new Set(itemOf(row, 'asym_id_list').match(/[^\s,]+/g))], operators });
    assemblies.set(name, assembly);
  }
  return [...assemblies.values()].filter(({ name }) => !broken.has(name));
}
