/**
 * Spells a Windows path so that PowerShell, cmd.exe and Git Bash all read it as one word: `C:/"Program Files/x"`.
 * PowerShell would take a word that starts with a quote for a string, and not for a program. The few characters that
 * keep a meaning inside double quotes go in single ones, which only cmd.exe does not understand.
 */
export const quoteForWindowsShells = (file: string): string =>
  file
    .replaceAll("\\", "/")
    .replace(
      /^((?:\w:)?\/)|([$`“”„]+)|[^$`“”„]+/g,
      (part, root, special) => root ?? (special ? `'${part}'` : `"${part}"`),
    );
