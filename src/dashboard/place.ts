/** The page is at the root, and all else that is the dashboard's lies below this. */
export const FILES_PATH = "/_pulseclaw";
export const SIGN_IN_PATH = `${FILES_PATH}/sign-in`;
