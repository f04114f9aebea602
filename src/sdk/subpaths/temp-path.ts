export {
  buildRandomTempFilePath,
  resolvePreferredOpenClawTmpDir,
  sanitizeTempFileName,
  withTempDownloadPath,
} from "../files/places.ts";
