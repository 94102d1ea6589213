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
  const message = `The ${subject} is not valid${path ? ` at ${path}` : ''}. ${issue.message}`;
  throw new BallroomError('invalid', message.slice(0, 300));
}
