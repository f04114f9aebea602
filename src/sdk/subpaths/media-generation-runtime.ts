export * from "../capabilities/generated-media.ts";
