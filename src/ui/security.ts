// Checks who sent a request, and restricts what a browser may do with the response.
import { randomBytes, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";

export const SECURITY_HEADERS = {
  "content-security-policy": [
    "default-src 'none'",
    ...["script", "style", "img", "connect"].map((kind) => `${kind}-src 'self'`),
    ...["base-uri", "form-action", "frame-ancestors", "trusted-types"].map((name) => `${name} 'none'`),
    "require-trusted-types-for 'script'",
  ].join("; "),
  // The token is in the address, and not in a cookie, which a browser would also send to every other local port.
  "referrer-policy": "no-referrer",
  "cache-control": "no-store",
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "x-content-type-options": "nosniff",
  "x-dns-prefetch-control": "off",
};

export const newSecret = (): string => randomBytes(24).toString("hex");

export function matchesSecret(given: string | null, secret: string): boolean {
  const [a, b] = [Buffer.from(given ?? ""), Buffer.from(secret)];
  return a.length === b.length && timingSafeEqual(a, b);
}

/** Whether the request is addressed to this server and does not come from another site's page. */
export function isSameOrigin({ headers: { host, origin }, socket }: IncomingMessage): boolean {
  const names = ["127.0.0.1", "localhost"].map((name) => new URL(`http://${name}:${socket.localPort}`).host);
  return names.includes(host ?? "") && (origin === undefined || origin === `http://${host}`);
}
