import type { Command } from 'commander';

/** Lets a `BALLROOM_*` variable stand for each option: `BALLROOM_PUBLIC_URL` for `--public-url`. */
export function readEnvironment(command: Command): void {
  for (const option of command.options) {
    const variable = `BALLROOM_${option.name().toUpperCase().replaceAll('-', '_')}`;
    // Commander turns a switch on for any value, and `BALLROOM_LAN=0` must not open the server to the network.
    const off = option.required ? /^$/ : /^(0|false|no|off|)$/i;
    if (option.name() !== 'version' && !off.test(process.env[variable] ?? '')) option.env(variable);
  }
}
