// Runs secretlint's rules without its engine. The engine keeps a profiling entry for every call until the process ends,
// and obeys `secretlint-disable` comments, which would let a text switch masking off.
import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import { MASK, type Span } from "./span.ts";
import { isExampleToken } from "./value-shapes.ts";

/** secretlint's rules for URLs, AWS and private keys are unused, since ours find more and cover only the secret. */
const KINDS: Record<string, string> = {
  github: "GitHub token",
  npm: "npm token",
  slack: "Slack token",
  openai: "OpenAI key",
  anthropic: "Anthropic key",
  linear: "Linear key",
  sendgrid: "SendGrid key",
  shopify: "Shopify token",
  "1password": "1Password token",
  groq: "Groq key",
  huggingface: "Hugging Face token",
  notion: "Notion token",
  gitlab: "GitLab token",
  grafana: "Grafana token",
  "hashicorp-vault": "Vault token",
  vercel: "Vercel token",
  databricks: "Databricks token",
  docker: "Docker token",
  figma: "Figma token",
};

export async function findBySecretlint(content: string): Promise<Span[]> {
  const spans: Span[] = [];
  for (const rule of rules) {
    const kind = KINDS[rule.meta.id.replace("@secretlint/secretlint-rule-", "")];
    if (!kind) continue;
    const context = {
      createTranslator: () => () => undefined,
      report({ range }: Span) {
        const token = content.slice(...range);
        if (token.length >= 24 && !isExampleToken(token) && !token.includes(MASK)) spans.push({ kind, range });
      },
    };
    await rule.create(context as never, {}).file?.({ content } as never);
  }
  return spans;
}
