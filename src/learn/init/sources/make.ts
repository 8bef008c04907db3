import { named, type Source } from "../source.ts";

const targetsOf =
  (tool: string, fileName: RegExp, target: RegExp): Source =>
  (repository) =>
    repository.files(fileName).flatMap((from) => {
      const names = [...(repository.text(from) ?? "").matchAll(target)].flatMap((match) => match[1]?.split(" ") ?? []);
      return named(from, [...new Set(names)], (name) => `${tool} ${name}`);
    });

export const make = targetsOf("make", /^(GNUm|[Mm])akefile$/, /^([\w -]+):(?!:?=)/gm);
export const just = targetsOf("just", /^\.?justfile$/i, /^@?([\w-]+)(?: [^:\n]*)?:(?!=)/gm);
