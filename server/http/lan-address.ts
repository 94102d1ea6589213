import type { NetworkInterfaceInfo } from 'node:os';

/** These lead only to containers and virtual machines on this computer. */
const INWARD_NAME =
  /^(docker|podman|cni|lxc|lxd|br-|veth(?!ernet)|virbr|vmnet|vboxnet|vnic|vEthernet \((WSL|Default Switch|nat|Docker))|VMware|VirtualBox/i;
/** The hosts' sides of VMware and VirtualBox, which Windows may call just "Ethernet 2". */
const INWARD_MAC = /^(00:50:56:c0|0a:00:27):/i;
/** Tunnels and bridges, which phones in the room are unlikely to share. */
const UNLIKELY_NAME =
  /^(u?tun|tap|wg|ppp|ipsec|zt|bridge)|vEthernet|VPN|Tailscale|ZeroTier|WireGuard|Bluetooth|Local Area Connection\*/i;

/** The IPv4 address at which others on this machine's network are most likely to reach it. */
export function lanAddress(adapters: NodeJS.Dict<NetworkInterfaceInfo[]>): string | undefined {
  const candidates = Object.entries(adapters).flatMap(([name, addresses = []]) =>
    addresses
      .filter(
        ({ family, internal, address }) => family === 'IPv4' && !internal && !address.startsWith('169.254.'),
      )
      .filter(({ mac }) => !INWARD_NAME.test(name) && !INWARD_MAC.test(mac))
      // A machine that has a network's first address has usually made that network itself.
      .map(({ address }) => ({
        address,
        rank: 2 * Number(UNLIKELY_NAME.test(name)) + Number(address.endsWith('.1')),
      })),
  );
  return candidates.sort((a, b) => a.rank - b.rank)[0]?.address;
}
