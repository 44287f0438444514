/** A command for sh, bash, zsh or fish. Each word arrives as it is. */
export const posixCommand = (words: readonly string[]): string =>
  words.map((word) => (/^[\w@+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`)).join(" ");

/** A command for PowerShell, which needs `&` to run a quoted path, and takes curly quotes for straight ones. */
export const powerShellCommand = (words: readonly string[]): string =>
  `& ${words.map((word) => (/^\w+$/.test(word) ? word : `'${word.replace(/['‘’‚‛]/g, "$&$&")}'`)).join(" ")}`;

/** The words of a command of either kind. */
export function commandWords(command: string): string[] {
  if (command.startsWith("& ")) {
    const words = command.slice(2).match(/'(?:[^']|'')*'|\S+/g) ?? [];
    return words.map((word) => word.replace(/^'|'$/g, "").replace(/(['‘’‚‛])\1/g, "$1"));
  }
  const words = command.match(/(?:'[^']*'|"[^"]*"|[^\s'"]+)+/g) ?? [];
  return words.map((word) => word.replace(/'([^']*)'|"([^"]*)"/g, "$1$2"));
}
