// What differs between operating systems. Code outside this folder asks here, and never reads `process.platform`.

export interface Platform {
  isWindows: boolean;
  /** The environment variables that can name the home folder. The first that is set counts. */
  homeVariables: string[];
  /** Nothing exists, or can be created, under this path. */
  nullDevice: string;
  /** Where an administrator puts each host's settings. */
  managedDirs: { claude: string; gemini: string };
  /** Where desktop programs keep their data: the folder that `variable` names, or else `underHome`. */
  applicationData: { variable?: string; underHome: string };
  /** The command that opens an address in the user's browser. */
  opener: [program: string, ...args: string[]];
  /** Whether `é` as one character (NFC) and as `e` with an accent (NFD) name the same file. */
  ignoresUnicodeForm: boolean;
  /** Whether `realPath` returns names in the letter case that the disk has for them. */
  realPathCorrectsCase: boolean;
  /** Whether hosts run hooks with `/bin/sh`. On Windows they use PowerShell, cmd.exe or Git Bash. */
  hasPosixShell: boolean;
  /** Whether a folder watcher's event is queued before the write or deletion returns. */
  watchIsReliable: boolean;
  /** Where another process's command line can be read, if anywhere. */
  processTable?: "/proc" | "ps";
  defaultEditor: string;
}

const UNIX: Platform = {
  isWindows: false,
  homeVariables: ["HOME"],
  nullDevice: "/dev/null",
  managedDirs: { claude: "/etc/claude-code", gemini: "/etc/gemini-cli" },
  applicationData: { variable: "XDG_CONFIG_HOME", underHome: ".config" },
  opener: ["xdg-open"],
  ignoresUnicodeForm: false,
  realPathCorrectsCase: false,
  hasPosixShell: true,
  watchIsReliable: false,
  processTable: "ps",
  defaultEditor: "vi",
};

const PLATFORMS: Partial<Record<NodeJS.Platform, Platform>> = {
  linux: { ...UNIX, watchIsReliable: true, processTable: "/proc" },
  darwin: {
    ...UNIX,
    managedDirs: {
      claude: "/Library/Application Support/ClaudeCode",
      gemini: "/Library/Application Support/GeminiCli",
    },
    applicationData: { underHome: "Library/Application Support" },
    opener: ["open"],
    ignoresUnicodeForm: true,
    realPathCorrectsCase: true,
  },
  win32: {
    isWindows: true,
    homeVariables: ["USERPROFILE", "HOME"],
    nullDevice: "\\\\.\\nul",
    managedDirs: { claude: "C:\\Program Files\\ClaudeCode", gemini: "C:\\ProgramData\\gemini-cli" },
    applicationData: { variable: "APPDATA", underHome: "AppData/Roaming" },
    opener: ["rundll32", "url.dll,FileProtocolHandler"],
    ignoresUnicodeForm: false,
    realPathCorrectsCase: true,
    hasPosixShell: false,
    watchIsReliable: false,
    defaultEditor: "notepad",
  },
};

/** Describes an operating system, by default the running one. */
export const platform = (name = process.platform): Platform => PLATFORMS[name] ?? UNIX;
