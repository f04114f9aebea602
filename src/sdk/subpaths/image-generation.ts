export * from "../capabilities/images.ts";
export type {
  GeneratedImageAsset,
  ImageGenerationProvider,
  ImageGenerationRequest,
  ImageGenerationResult,
} from "../capabilities/types.ts";
