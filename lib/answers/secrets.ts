/** Why a server or provider could not be given its credential. Each follows a colon. */

export const missingSecret = (name: string, holder: string): string =>
  `${holder} needs the secret "${name}", which is not set. An admin sets it with: strazactl secrets set ${name}`;

export function withheldSecret(name: string, wantedBy: string, heldBy: string): string {
  const cause =
    wantedBy === heldBy
      ? `the command or URL of ${heldBy} changed after it was given the secret "${name}"`
      : `the secret "${name}" belongs to ${heldBy}`;
  return `${cause}, so the secret is withheld. An admin releases it with: strazactl secrets bind ${name} --to ${wantedBy}`;
}

export function missingUserSecret(name: string, app: string, publicUrl: string, moved: boolean): string {
  const cause = moved
    ? `the command or URL of ${app} changed after you entered your secret "${name}"`
    : `${app} needs your own secret "${name}"`;
  return `${cause}. Enter it at ${publicUrl}/self-service/secrets`;
}
