interface ImportMeta {
  /** The bundler and the test runner replace this call with an import of each file that matches. */
  glob<Module>(pattern: string, options: { eager: true; import: string }): Record<string, Module>;
}
