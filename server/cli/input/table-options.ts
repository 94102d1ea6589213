import { type Command, InvalidArgumentError } from 'commander';
import type { Columns, TableChoices } from '#shared/protocol/imports';

function parseColumns(text: string): Columns {
  const [x, y, z = '', ...extra] = text.split(',');
  if (y === undefined || extra.length > 0)
    throw new InvalidArgumentError('Give two or three columns, such as x,y,z.');
  return [x, y, z];
}

function parseLine(text: string): number {
  if (!/^\d{1,9}$/.test(text))
    throw new InvalidArgumentError("Give a line's number from 1, or 0 for no header.");
  return Number(text);
}

export function withTableOptions(command: Command): Command {
  return command
    .option('--columns <x,y,z>', "a table's coordinate columns, by name or number", parseColumns)
    .option('--header <line>', "the line of a table's header, from 1, or 0 if it has none", parseLine)
    .option('--sheet <name>', 'the sheet of a workbook');
}

/** Only these of a command's options. */
export function choicesOf({ columns, header, sheet }: TableChoices): TableChoices {
  return { columns, header, sheet };
}
