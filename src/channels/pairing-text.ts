/** What a stranger is told. `idLine` says how the platform knows them. */
export function pairingText({ channel, idLine, code }: { channel: string; idLine: string; code: string }): string {
  const approval = `Ask the owner of this assistant to run: pulseclaw pairing approve ${channel} ${code}`;
  return [`Pairing code: ${code}`, idLine, approval].join("\n");
}
