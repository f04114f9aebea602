import { currentScope } from "../../../core/scope.ts";
import { pluginSettings } from "../../../plugins/settings.ts";
import type { PluginLink } from "../../link.ts";
import { demand } from "../misuse.ts";
import { type ContextEngineFactory, contextEngineOf } from "../slots/context-engine.ts";
import {
  addMemoryPrompt,
  type MemoryFlushPlanResolver,
  type MemoryPromptBuilder,
  type MemoryRuntime,
  memoryBackendOf,
} from "../slots/memory.ts";

export interface MemoryCapability {
  promptBuilder?: MemoryPromptBuilder;
  flushPlanResolver?: MemoryFlushPlanResolver;
  runtime?: MemoryRuntime;
}

export interface SlotRegistrars {
  registerContextEngine(id: string, factory: ContextEngineFactory): void;
  registerMemoryCapability(capability: MemoryCapability): void;
  registerMemoryPromptSection(builder: MemoryPromptBuilder): void;
  registerMemoryPromptSupplement(builder: MemoryPromptBuilder): void;
  registerMemoryPromptPreparation(builder: MemoryPromptBuilder): void;
  registerMemoryFlushPlan(resolver: MemoryFlushPlanResolver): void;
  registerMemoryRuntime(runtime: MemoryRuntime): void;
}

export function registrars(link: PluginLink): SlotRegistrars {
  function warnUnlessChosen(slot: "memory" | "contextEngine", id: string = link.plugin.id): void {
    if ([id, link.plugin.id].includes(pluginSettings(link.config()).slots[slot] ?? "")) return;
    link.warn(
      `What it offers for the ${slot} slot is idle. To use it: pulseclaw config set plugins.slots.${slot} ${id}`,
    );
  }

  function registerMemoryCapability({ promptBuilder, flushPlanResolver, runtime }: MemoryCapability): void {
    warnUnlessChosen("memory");
    if (promptBuilder) addMemoryPrompt(link, promptBuilder);
    if (flushPlanResolver) {
      link.add("memoryFlush", {
        plan: async () => (await flushPlanResolver({ cfg: link.config(), nowMs: Date.now() })) ?? undefined,
      });
    }
    if (runtime) {
      link.add("memoryBackend", memoryBackendOf(link, runtime));
      currentScope()?.onClose("closing its memory", () => runtime.closeAllMemorySearchManagers?.());
    }
  }

  return {
    registerContextEngine(id, factory) {
      demand(
        typeof id === "string" && typeof factory === "function",
        "api.registerContextEngine needs an id and a factory",
      );
      warnUnlessChosen("contextEngine", id);
      link.add("contextEngine", contextEngineOf(link, id, factory));
    },
    registerMemoryCapability,
    registerMemoryPromptSection: (promptBuilder) => registerMemoryCapability({ promptBuilder }),
    registerMemoryPromptSupplement: (builder) => addMemoryPrompt(link, builder, true),
    registerMemoryPromptPreparation: (builder) => addMemoryPrompt(link, builder, true),
    registerMemoryFlushPlan: (flushPlanResolver) => registerMemoryCapability({ flushPlanResolver }),
    registerMemoryRuntime: (runtime) => registerMemoryCapability({ runtime }),
  };
}
