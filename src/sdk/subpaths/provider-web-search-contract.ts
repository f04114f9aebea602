export * from "../capabilities/search-config.ts";
