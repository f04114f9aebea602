/** The methods of `api` that most plugins never call, by the file in `parts/` that is loaded when one does. */
export const PART_METHODS = {
  channels: ["registerChannel", "registerInteractiveHandler", "onConversationBindingResolved"],
  providers: ["registerProvider", "registerCliBackend"],
  capabilities: [
    "registerSpeechProvider",
    "registerMediaUnderstandingProvider",
    "registerImageGenerationProvider",
    "registerWebSearchProvider",
    "registerEmbeddingProvider",
    "registerMemoryEmbeddingProvider",
  ],
  slots: [
    "registerContextEngine",
    "registerMemoryCapability",
    "registerMemoryPromptSection",
    "registerMemoryFlushPlan",
    "registerMemoryRuntime",
  ],
} as const;

/**
 * OpenClaw's registrations for features that Pulseclaw lacks. Calling one puts a warning in the plugin's status, and
 * the rest of the plugin works. Those that add a guard are absent instead, so that nothing runs unguarded.
 */
export const UNSUPPORTED_METHODS = [
  "registerAgentEventSubscription",
  "registerAgentHarness",
  "registerAutoEnableProbe",
  "registerBoardWidgetContentKind",
  "registerCodexAppServerExtensionFactory",
  "registerCompactionProvider",
  "registerConfigMigration",
  "registerControlUiDescriptor",
  "registerDecisionProvider",
  "registerDetachedTaskRuntime",
  "registerGatewayDiscoveryService",
  "registerHostedMediaResolver",
  "registerMemoryCorpusSupplement",
  "registerMemoryPromptPreparation",
  "registerMemoryPromptSupplement",
  "registerMigrationProvider",
  "registerModelCatalogProvider",
  "registerMusicGenerationProvider",
  "registerNodeCliFeature",
  "registerNodeHostCommand",
  "registerNodeInvokePolicy",
  "registerRealtimeTranscriptionProvider",
  "registerRealtimeVoiceProvider",
  "registerReload",
  "registerRuntimeLifecycle",
  "registerSecurityAuditCollector",
  "registerSessionAction",
  "registerSessionCatalog",
  "registerSessionExtension",
  "registerSessionSchedulerJob",
  "registerTextTransforms",
  "registerToolMetadata",
  "registerTranscriptSourceProvider",
  "registerVideoGenerationProvider",
  "registerWebFetchProvider",
  "registerWidgetPresenter",
  "registerWorkerProvider",
];
