// Tab completion. Each shell's script asks carryover for the candidates, so the script never goes out of date.
import { HOST_NAMES } from "../hosts/names.ts";
import type { Memory } from "../index.ts";
import { listOptions, splitCommandName } from "./arguments.ts";
import { COMMAND_NAMES, loadCommand } from "./command-list.ts";

// If carryover has no candidates, each shell falls back to file names.
export const COMPLETION_SCRIPTS = {
  bash: `_carryover() {
  local word
  COMPREPLY=()
  while IFS= read -r word; do
    [[ -n $word ]] && COMPREPLY+=("$(printf %q "$word")")
  done < <(carryover completion --for -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _carryover carryover`,
  zsh: `_carryover() {
  local -a found=(\${(f)"$(carryover completion --for -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then compadd -a found; else _files; fi
}
compdef _carryover carryover`,
  fish: `function __carryover
  set -l current (commandline -ct)
  carryover completion --for -- (commandline -opc)[2..] "$current" 2>/dev/null | string match -r '.+'; or __fish_complete_path "$current"
end
complete -c carryover -f -a '(__carryover)'`,
};

async function candidates(memory: Memory, before: string[], current: string): Promise<readonly string[]> {
  const { name, rest } = splitCommandName(before);
  if (name === undefined) return rest.at(-1) === "-C" ? [] : COMMAND_NAMES;
  if (!COMMAND_NAMES.includes(name)) return [];
  const command = await loadCommand(name);
  const options = Object.entries(listOptions(command));
  const [, pendingOption] =
    options.find(([long, { short, value }]) => value && [`--${long}`, `-${short}`].includes(rest.at(-1) ?? "")) ?? [];
  if (pendingOption) return pendingOption.choices ?? [];
  if (current.startsWith("-")) return options.map(([long]) => `--${long}`);
  const usage = command.usage ?? "";
  if (usage.includes("HOST")) return HOST_NAMES;
  if (usage.includes("NAME")) return (await memory.notes().catch(() => [])).map((note) => note.name);
  return usage.match(/\b[a-z]+\b/g) ?? [];
}

/** Lists the completions for the last of `words`, which are the words typed after `carryover`. */
export async function listCompletions(memory: Memory, words: string[]): Promise<string[]> {
  const current = words.at(-1) ?? "";
  return (await candidates(memory, words.slice(0, -1), current)).filter((word) => word.startsWith(current));
}
