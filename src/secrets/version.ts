/**
 * Raise this whenever more secrets are detected than before. The archive, the history and the search cache record the
 * version that masked them, and are masked again when it is older. Data with no recorded version counts as version 1.
 */
export const SECRET_RULES_VERSION = 2;
