export { generateImage, listRuntimeImageGenerationProviders } from "../capabilities/members.ts";
