// The shapes of tokens and API keys that can be recognised anywhere in a text.

/** A token begins a word, or follows an escape that ends in a letter or digit: `\n`, `%3D`, a colour code. */
export const TOKEN_BOUNDARY = String.raw`(?<![A-Za-z\d](?<!\\[nrt]|%[\dA-F]{2}|[[;]\d{1,3}m))`;

export const TOKENS: [kind: string, source: string][] = [
  ["AWS key id", "(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Z0-9])"],
  ["Google key", "AIza[\\w-]{35}|GOCSPX-[\\w-]{28}|ya29\\.[\\w-]{40,}"],
  ["Stripe key", "[sr]k_(?:live|test)_[A-Za-z0-9]{20,}|whsec_[A-Za-z0-9]{24,}"],
  ["GitLab token", "gl(?:pat|rt|dt|ptt)-[\\w-]{20,}"],
  ["Hugging Face token", "hf_[A-Za-z0-9]{34,}"],
  ["PyPI token", "pypi-AgE[\\w-]{50,}"],
  ["JSON Web Token", "(?<![_-])eyJ[\\w-]{8,}\\.eyJ[\\w-]{8,}\\.[\\w-]{16,}"],
];

/** The prefixes of other services' keys. A prefix counts only if what follows looks random. */
const KEY_PREFIXES = String.raw`sk-|xai-|gsk_|pplx-|nvapi-|r8_|npm_|github_pat_|xox[bpaors]-|do[opr]_v1_|dapi|hv[sb]\.|sbp_|sb_secret_|dckr_pat_|ATATT|glsa_|sntry[su]_|tskey-|figd_|ntn_|PMAK-|dp\.(?:pt|st)\.|sq0(?:atp|csp)-|rubygems_|pscale_(?:tkn|pw)_|AGE-SECRET-KEY-`;

/** The last two alternatives match Twilio's and Telegram's keys. */
export const API_KEY = String.raw`(?:${KEY_PREFIXES})(?=[\w-]{0,40}[A-Za-z\d]{12})[\w-]{26,}|SK[\da-f]{32}\b|(?:bot)?\d{8,10}:AA[\w-]{33}`;

const SHORTEST_TOKEN = 19;
const IN_TOKEN = Array.from({ length: 128 }, (_, code) => /[\w.-]/.test(String.fromCharCode(code)));

/** Whether the text has a run of characters long enough for a token. It skips ahead, so ordinary text is quick. */
export function mayContainToken(text: string): boolean {
  for (let from = 0; from + SHORTEST_TOKEN <= text.length; ) {
    let at = from + SHORTEST_TOKEN - 1;
    while (at >= from && IN_TOKEN[text.charCodeAt(at)]) at--;
    if (at < from) return true;
    from = at + 1;
  }
  return false;
}

/** A quick test that matches part of every token above, and of GitHub's tokens. */
export const TOKEN_PREFIX = new RegExp(
  String.raw`${KEY_PREFIXES}|A[KS]IA|AIza|GOCSPX|ya29|k_live|k_test|whsec|gl(?:pat|rt|dt|ptt)-|hf_|pypi-|eyJ|gh[pousr]_|SK[\da-f]|:AA`,
);
