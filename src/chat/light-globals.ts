// The first mention of `Headers` or `FormData` makes Node load all of its `fetch`, which takes a quarter of the time to
// the first request. The SDK needs little of either to build one, so these stand in, and `fetch` loads while the model
// works. Only the command line does this, where the SDK is bundled at the version that the tests ran.

class LightHeaders extends Map<string, string> {
  constructor(given: Iterable<[string, string]> | Record<string, string> = []) {
    super();
    for (const [name, value] of Symbol.iterator in given ? given : Object.entries(given)) this.append(name, value);
  }

  override get = (name: string) => (super.get(name.toLowerCase()) ?? null) as string;
  override has = (name: string) => super.has(name.toLowerCase());
  override delete = (name: string) => super.delete(name.toLowerCase());
  override set = (name: string, value: string) => super.set(name.toLowerCase(), String(value).trim());

  append(name: string, value: string): void {
    this.set(name, this.has(name) ? `${this.get(name)}, ${value}` : value);
  }
}

export function useLightGlobals(): void {
  for (const [name, value] of Object.entries({ Headers: LightHeaders, FormData: class {} })) {
    Object.defineProperty(globalThis, name, { value, configurable: true, writable: true });
  }
}
