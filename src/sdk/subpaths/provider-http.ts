export * from "../providers/http.ts";
