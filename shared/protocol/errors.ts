import * as v from 'valibot';

/** Every error code, with its HTTP status. Codes are stable; messages are for people. */
export const ERROR_STATUS = {
  invalid: 400,
  version: 400,
  unauthorised: 401,
  'link-replaced': 401,
  forbidden: 403,
  'foreign-origin': 403,
  'not-found': 404,
  'no-room': 404,
  conflict: 409,
  'out-of-order': 409,
  lost: 410,
  'too-large': 413,
  unreadable: 422,
  'too-fast': 429,
  'too-slow': 408,
  cancelled: 409,
  internal: 500,
  corrupt: 500,
  'newer-data': 500,
  'data-in-use': 500,
  unreachable: 502,
  unavailable: 503,
  'server-full': 503,
  closed: 503,
  'storage-full': 507,
};

export type ErrorCode = keyof typeof ERROR_STATUS;

/** An error as it travels. */
export interface Problem {
  code: ErrorCode;
  message: string;
}

export class BallroomError extends Error {
  override name = 'BallroomError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }

  toJSON(): Problem {
    return { code: this.code, message: this.message };
  }
}

export function errorFrom({ code, message }: Problem): BallroomError {
  return new BallroomError(code, message);
}

type Nested = { wrapped?: Nested; item?: Nested; entries?: Record<string, Nested> } | undefined;

function fieldsAt(schema: Nested, [key, ...rest]: unknown[]): string[] {
  if (schema?.wrapped) return fieldsAt(schema.wrapped, [key, ...rest]);
  if (rest.length === 0) return Object.keys(schema?.entries ?? {});
  return fieldsAt(schema?.item ?? schema?.entries?.[String(key)], rest);
}

/** A field that is not known is most often a misspelt one, so those that are known are listed. */
function causeOf(issue: v.GenericIssue, schema: v.GenericSchema): string {
  const { type, expected, received, message, path = [] } = issue;
  if (type !== 'strict_object') return message;
  if (expected === 'Object') return `Expected an object, and got ${received}.`;
  if (expected !== 'never') return 'It is missing.';
  const keys = path.map(({ key }) => key);
  const fields = fieldsAt(schema as Nested, keys).join(', ');
  return `There is no such field.${fields && ` The fields are ${fields}.`}`;
}

/** Checks input at a boundary, and throws an `invalid` error that names the first wrong field of `subject`. */
export function parseInput<Schema extends v.GenericSchema>(
  schema: Schema,
  input: unknown,
  subject: string,
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, input, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const path = v.getDotPath(issue);
  const message = `The ${subject} is not valid${path ? ` at ${path}` : ''}. ${causeOf(issue, schema)}`;
  throw new BallroomError('invalid', message.slice(0, 400));
}
