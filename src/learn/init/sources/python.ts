import { isObject, valueAt } from "../../../system/files.ts";
import { type CommandSource, toolchainCommands } from "../source.ts";

/** `installs` names the lists in pyproject.toml whose packages the manager installs without further options. */
const MANAGERS = [
  {
    name: "uv",
    lock: /^uv\.lock$/,
    install: "uv sync",
    installs: [
      ["project", "dependencies"],
      ["dependency-groups", "dev"],
      ["tool", "uv", "dev-dependencies"],
    ],
  },
  {
    name: "poetry",
    lock: /^poetry\.lock$/,
    install: "poetry install",
    installs: [["tool", "poetry", "dev-dependencies"], ["tool", "poetry", "group"], ["dependency-groups"]],
  },
  {
    name: "pdm",
    lock: /^pdm\.lock$/,
    install: "pdm install",
    installs: [["tool", "pdm", "dev-dependencies"], ["dependency-groups"]],
  },
  { name: "pipenv", lock: /^Pipfile$/, install: "pipenv install --dev", installs: [] },
];
const MANIFEST = /^(pyproject\.toml|setup\.(cfg|py)|tox\.ini|Pipfile|requirements[\w.-]*\.txt|manage\.py)$/;

const namesPackage = (list: unknown, name: string): boolean =>
  new RegExp(`(^|")${name}(?![\\w-])`, "m").test(typeof list === "string" ? list : JSON.stringify(list ?? ""));

/** A tool counts only if the project has settings for it or, for pytest, depends on it. Naming it is not enough. */
export const python: CommandSource = (repository) => {
  const manifests = repository.files(MANIFEST);
  const from = manifests.find((name) => name === "pyproject.toml") ?? manifests[0];
  if (!from) return [];
  // In a project of another language, requirements are for a tool, such as the one that builds the documentation.
  const isOtherLanguage = repository.has(/^(go\.mod|Cargo\.toml|pom\.xml|gradlew)$/) && !repository.has(/\.py$/);
  if (isOtherLanguage && manifests.every((name) => name.startsWith("requirements"))) return [];
  const project = repository.toml("pyproject.toml");
  const at = (...keys: string[]): unknown => valueAt(project, ...keys);
  // `[tool.pdm]` also holds the settings of a build backend, which works with any manager.
  const isNamed = ({ name }: { name: string }): boolean => name !== "pdm" && at("tool", name) !== undefined;
  const manager = MANAGERS.find(({ lock }) => repository.has(lock)) ?? MANAGERS.find(isNamed);

  /** Returns what runs the tool in the manager's environment, or undefined if that does not have the tool. */
  function findRunner(tool: string): string | undefined {
    if (!manager) return undefined;
    const lists = [...manager.installs.map((keys) => at(...keys)), repository.text("Pipfile")];
    if (lists.some((list) => namesPackage(list, tool))) return `${manager.name} run `;
    const optional = { group: at("dependency-groups"), extra: at("project", "optional-dependencies") };
    for (const [option, groups] of Object.entries(manager.name === "uv" ? optional : {})) {
      const [name] = Object.entries(isObject(groups) ? groups : {}).find(([, list]) => namesPackage(list, tool)) ?? [];
      if (name && /^[\w.-]+$/.test(name)) return `uv run --${option} ${name} `;
    }
    return undefined;
  }
  const run = (tool: string, args = ""): string => `${findRunner(tool) ?? ""}${tool}${args}`;
  const ini = ["setup.cfg", "tox.ini"].map((name) => repository.text(name)).join("\n");
  const hasSettings = (tool: string): boolean =>
    at("tool", tool) !== undefined ||
    new RegExp(`^\\[(tool:)?${tool}\\]`, "m").test(ini) ||
    repository.has(new RegExp(`^\\.?${tool}\\.(ini|toml)$`));
  const ifSet = (tool: string, args?: string): string | false => hasSettings(tool) && run(tool, args);

  const requirements = manifests.filter((name) => name.startsWith("requirements")).map(repository.text);
  const lists = [...requirements, at("dependency-groups"), at("project", "optional-dependencies")];
  const hasPytest = findRunner("pytest") !== undefined || lists.some((list) => namesPackage(list, "pytest"));
  // With its settings in a subfolder, pytest is run there.
  const needsPytest = hasPytest && !repository.subfolders().some((folder) => folder.has(/^pytest\.ini$/));
  const install = manager?.install ?? (manifests.includes("requirements.txt") && "pip install -r requirements.txt");
  const checks = toolchainCommands(from, {
    Test:
      ifSet("pytest") ||
      (manifests.includes("manage.py")
        ? `${manager ? `${manager.name} run ` : ""}python manage.py test`
        : (needsPytest && run("pytest")) || (/^\[tox\]/m.test(ini) && run("tox"))),
    Lint: ifSet("ruff", " check ."),
  });
  return install ? [{ job: "Set up", run: install, from }, ...checks] : checks;
};
