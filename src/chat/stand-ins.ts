// The first mention of `Headers` or `FormData` makes Node load all of its `fetch`, which takes a fifth of the time to the
// first request. The SDK needs little of either to build one, so for that one request of `chat -p` these stand in.

class PlainHeaders extends Map<string, string> {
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

/** Puts the stand-ins in place. The `send` that it returns puts Node's own back before it does anything else. */
export function withStandIns(send: typeof fetch): typeof fetch {
  const own: PropertyDescriptorMap = {};
  for (const [name, value] of Object.entries({ Headers: PlainHeaders, FormData: class {} })) {
    own[name] = Object.getOwnPropertyDescriptor(globalThis, name) as PropertyDescriptor;
    Object.defineProperty(globalThis, name, { value, configurable: true });
  }
  return (...request) => {
    Object.defineProperties(globalThis, own);
    return send(...request);
  };
}
