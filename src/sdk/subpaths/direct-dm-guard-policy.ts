export { createDirectDmPreCryptoGuardPolicy } from "../ingress/floods.ts";
