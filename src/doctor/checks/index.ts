import type { Check } from "../check.ts";
import badFrontMatter from "./bad-front-matter.ts";
import badSettings from "./bad-settings.ts";
import blockedImport from "./blocked-import.ts";
import brokenImport from "./broken-import.ts";
import brokenInstall from "./broken-install.ts";
import contradiction from "./contradiction.ts";
import deadLink from "./dead-link.ts";
import duplicate from "./duplicate.ts";
import hiddenText from "./hidden-text.ts";
import hookFailing from "./hook-failing.ts";
import hookNotRunning from "./hook-not-running.ts";
import importedRule from "./imported-rule.ts";
import indexNearlyFull from "./index-nearly-full.ts";
import indexOverflow from "./index-overflow.ts";
import letterCase from "./letter-case.ts";
import localNotIgnored from "./local-not-ignored.ts";
import movedProject from "./moved-project.ts";
import neverLoaded from "./never-loaded.ts";
import notChecked from "./not-checked.ts";
import oldInstall from "./old-install.ts";
import ruleMatchesNothing from "./rule-matches-nothing.ts";
import ruleSyntax from "./rule-syntax.ts";
import secret from "./secret.ts";
import shadowedAgentsFile from "./shadowed-agents-file.ts";
import sharedFolder from "./shared-folder.ts";
import staleCommand from "./stale-command.ts";
import stalePath from "./stale-path.ts";
import tooLong from "./too-long.ts";
import unlistedNote from "./unlisted-note.ts";

/** Repairs run in this order: `hiddenText` first, as it relies on line numbers, and those that fold the index last. */
export const CHECKS: Check[] = [
  hiddenText,
  secret,
  badSettings,
  neverLoaded,
  brokenImport,
  ruleSyntax,
  localNotIgnored,
  deadLink,
  letterCase,
  unlistedNote,
  indexOverflow,
  indexNearlyFull,
  tooLong,
  importedRule,
  blockedImport,
  shadowedAgentsFile,
  ruleMatchesNothing,
  badFrontMatter,
  stalePath,
  staleCommand,
  duplicate,
  contradiction,
  movedProject,
  sharedFolder,
  brokenInstall,
  oldInstall,
  hookFailing,
  hookNotRunning,
  notChecked,
];
