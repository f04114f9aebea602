// Pulseclaw has nothing for approval prompts that a channel draws. Channels import this beside
// what they do need, so it is here, and empty.
export {};
