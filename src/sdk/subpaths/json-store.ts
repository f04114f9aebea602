export { loadJsonFile, readJsonFileWithFallback, saveJsonFile, writeJsonFileAtomically } from "../files/json-files.ts";
