import { Command, type Option } from 'commander';

/** A command for which a `BALLROOM_*` variable can stand for each option: `BALLROOM_PUBLIC_URL` for `--public-url`. */
export class CommandWithVariables extends Command {
  override createCommand(name?: string): Command {
    return new CommandWithVariables(name);
  }

  override addOption(option: Option): this {
    const variable = `BALLROOM_${option.name().toUpperCase().replaceAll('-', '_')}`;
    // Commander turns a switch on for any value, and `BALLROOM_LAN=0` must not open the server to the network.
    const off = option.required ? /^$/ : /^(0|false|no|off|)$/i;
    return super.addOption(off.test(process.env[variable] ?? '') ? option : option.env(variable));
  }
}
