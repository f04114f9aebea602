export { canResolveEnvSecretRefInReadOnlyPath } from "../secrets/input.ts";
