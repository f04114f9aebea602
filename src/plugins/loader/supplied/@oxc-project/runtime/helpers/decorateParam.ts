// @ts-expect-error: the package has no types.
export { default } from "@oxc-project/runtime/helpers/decorateParam";
