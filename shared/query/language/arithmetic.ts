import { type Expression, FUNCTIONS, type Operator } from '../predicate.ts';
import type { QueryError } from '../query-error.ts';
import { takeTerm, unknownColumn, type Vocabulary } from '../vocabulary.ts';
import { NUMBER, type Scanner } from './scanner.ts';

/** A sign belongs to its number, unless a power comes first, as in `-2 ^ 2`. */
const LITERAL = new RegExp(String.raw`(?![−-][\d.]+\s*(?:\^|\*\*))${NUMBER}(?![\p{L}\p{N}_])`, 'iuy');
const CALL = new RegExp(String.raw`(?:${FUNCTIONS.join('|')})\s*\(`, 'iy');
const NAME = /[\p{L}_][\p{L}\p{N}_.]*/uy;
const ZERO: Expression = { kind: 'number', text: '0' };

export interface Arithmetic {
  expression: Expression;
  /** For its first name that is no column. It counts only if the text proves to be a comparison. */
  mistake?: QueryError;
}

/** Reads arithmetic on columns and numbers, or leaves the scanner where it was. */
export function takeArithmetic(scanner: Scanner, vocabulary: Vocabulary): Arithmetic | undefined {
  const start = scanner.at;
  let mistake: QueryError | undefined;

  function bracketed(): Expression | undefined {
    const inner = scanner.nested(sum);
    return inner && scanner.take(/\)/y) ? inner : undefined;
  }

  function operand(): Expression | undefined {
    const text = scanner.take(LITERAL);
    if (text) return { kind: 'number', text: text.replace('−', '-') };
    if (scanner.take(/\(/y)) return bracketed();
    const call = scanner.take(CALL)?.slice(0, -1).trim().toLowerCase();
    const name = FUNCTIONS.find((known) => known === call);
    if (name) {
      const of = bracketed();
      return of && { kind: 'call', name, of };
    }
    if (scanner.take(/[−-]/y)) {
      const right = scanner.nested(power);
      return right && { kind: 'operation', operator: '-', left: ZERO, right };
    }
    const term = takeTerm(scanner, vocabulary);
    if (term) {
      const of: Expression = { kind: 'field', field: term.field };
      return scanner.take(/\.abs\(\)/y) ? { kind: 'call', name: 'abs', of } : of;
    }
    const unknown = scanner.take(NAME);
    if (!unknown) return undefined;
    mistake ??= unknownColumn(vocabulary, unknown, { from: scanner.at - unknown.length, to: scanner.at });
    return ZERO;
  }

  function chain(signs: RegExp, first: Expression | undefined, next: typeof operand): Expression | undefined {
    let left = first;
    for (let sign = left && scanner.take(signs); left && sign; sign = scanner.take(signs)) {
      const operator = sign.replace('**', '^').replace('−', '-') as Operator;
      const right = next();
      left = right && { kind: 'operation', operator, left, right };
    }
    return left;
  }

  const power = (): Expression | undefined => chain(/\^|\*\*/y, operand(), () => scanner.nested(power));
  const product = (): Expression | undefined => chain(/[*/%]/y, power(), power);
  const sum = (): Expression | undefined => chain(/[+−-]/y, product(), product);

  const expression = sum();
  if (!expression) scanner.at = start;
  return expression && { expression, mistake };
}
