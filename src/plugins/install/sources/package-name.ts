import { Problem } from "../../../core/errors.ts";

export interface PackageName {
  name: string;
  /** A version, a range or a tag. */
  wanted?: string;
}

/** What follows the name has no `/` or `:`, with which npm would take it for a folder or a repository. */
const PACKAGE_SPEC = /^((?:@\w[\w.-]*\/)?\w[\w.-]*)(?:@([\w^~<>=*][\w .^~<>=*|+-]*))?$/;

export function parsePackageName(spec: string): PackageName {
  const [, name, wanted] = PACKAGE_SPEC.exec(spec.replace(/^(?:npm|clawhub):/, "")) ?? [];
  if (name) return { name, wanted };
  throw new Problem("BAD_INPUT", `"${spec}" is not a folder, an archive, a git URL or a package name`, {
    fix: "Write a package as NAME or NAME@VERSION, and a repository as git:OWNER/REPO.",
  });
}

export const formatPackageName = ({ name, wanted }: PackageName): string => (wanted ? `${name}@${wanted}` : name);
