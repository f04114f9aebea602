// Pulseclaw has nothing for links from a chat into OpenClaw's web UI. Channels import this beside
// what they do need, so it is here, and empty.
export {};
