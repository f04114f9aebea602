// Pulseclaw has nothing for the model's questions drawn as buttons. Channels import this beside
// what they do need, so it is here, and empty.
export {};
