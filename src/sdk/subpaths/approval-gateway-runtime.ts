// Pulseclaw has nothing for answering an approval from a prompt that a channel drew. Channels import this beside
// what they do need, so it is here, and empty.
export {};
