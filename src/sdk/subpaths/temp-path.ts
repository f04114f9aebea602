export {
  buildRandomTempFilePath,
  resolvePreferredOpenClawTmpDir,
  sanitizeTempFileName,
  type TempWorkspace,
  withTempDownloadPath,
  withTempWorkspace,
} from "../files/places.ts";
