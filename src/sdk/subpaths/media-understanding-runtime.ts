export * from "../capabilities/understanding.ts";
