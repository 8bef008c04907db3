import { HOSTS } from "../hosts/index.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** The paths of the folder that `ui` was started in. */
type StartPaths = Pick<Workspace, "root" | "checkout" | "home">;

const hostLabels = Object.fromEntries(Object.values(HOSTS).map(({ name, label }) => [name, label]));

export type StartData = StartPaths & { hostLabels: typeof hostLabels };

export const renderDocument = ({ root, checkout, home }: StartPaths, token: string): string => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>carryover</title>
<link rel="icon" href="/icon.svg?token=${token}">
<link rel="stylesheet" href="/page.css?token=${token}">
<script type="module" src="/page.js?token=${token}"></script>
<body data-start="${encodeURIComponent(JSON.stringify({ root, checkout, home, hostLabels }))}">
<noscript>This page needs JavaScript.</noscript>
`;
