import { isDeepStrictEqual } from "node:util";
import type { ConfigChange } from "../../../config/changes.ts";
import { type Fields, isRecord, listOf, valueAt } from "../../../core/values.ts";
import type { ModelProvider, Prompter, SignIn } from "../../../models/provider.ts";
import type {
  ProviderAuthContext,
  ProviderAuthMethod,
  ProviderContext,
  ProviderPlugin,
  WizardPrompter,
} from "../../../sdk/providers/types.ts";
import type { PluginLink } from "../../link.ts";

function wizardOver(person: Prompter): WizardPrompter {
  const say = (text?: string): void => {
    if (text) void person.note(text);
  };
  return {
    intro: (title) => person.note(title),
    outro: (message) => person.note(message),
    note: (message, title) => person.note(message, title),
    select: <Value>(question: Parameters<Prompter["select"]>[0]) => person.select(question) as Promise<Value>,
    confirm: (question) => person.confirm(question),
    async multiselect({ message, options, initialValues = [] }) {
      const chosen: typeof initialValues = [];
      for (const { label, value } of options) {
        const question = { message: `${message}: ${label}?`, initialValue: initialValues.includes(value) };
        if (await person.confirm(question)) chosen.push(value);
      }
      return chosen;
    },
    async text({ validate, sensitive, ...question }) {
      for (;;) {
        const answer = await person.text({ ...question, secret: sensitive });
        const complaint = validate?.(answer);
        if (!complaint) return answer;
        await person.note(complaint);
      }
    },
    progress(label) {
      say(label);
      return { update: say, stop: say };
    },
  };
}

/** A patch is often a whole config, so only what it holds differently is a change. */
function changesIn(patch: Fields, config: unknown, path: string[] = []): ConfigChange[] {
  return Object.entries(patch).flatMap(([key, value]) => {
    const old = valueAt(config, [key]);
    if (isRecord(value) && isRecord(old)) return changesIn(value, old, [...path, key]);
    return value === undefined || isDeepStrictEqual(value, old) ? [] : [{ path: [...path, key], value }];
  });
}

/** A method looks for its key under the `optionKey` of its choice in the manifest, or under its flag in camel case. */
function optionsWith({ plugin }: PluginLink, provider: string, apiKey: string): Fields {
  const choices = listOf(plugin.manifest.providerAuthChoices).filter(isRecord);
  const names = choices
    .filter((choice) => choice.provider === provider)
    .map(
      ({ optionKey, cliFlag = "" }) =>
        optionKey ??
        String(cliFlag)
          .slice(2)
          .replaceAll(/-(.)/g, (_, next) => next.toUpperCase()),
    );
  return { ...Object.fromEntries(names.map((name) => [name, apiKey])), token: apiKey, tokenProvider: provider };
}

function signInBy(link: PluginLink, method: ProviderAuthMethod, context: () => ProviderContext): SignIn {
  const run: SignIn["run"] = async (person, apiKey) => {
    const shared = context();
    const prompter = wizardOver(person);
    const openUrl = (url: string): Promise<void> => person.note(`Open this address in a browser:\n${url}`);
    const log = (message: string): void => void person.note(message);
    const asked: ProviderAuthContext = {
      ...shared,
      prompter,
      opts: apiKey ? optionsWith(link, shared.provider, apiKey) : {},
      runtime: { log, error: log },
      isRemote: Boolean(process.env.SSH_CONNECTION),
      openUrl,
      oauth: {
        createVpsAwareHandlers: () => ({
          onAuth: ({ url }) => openUrl(url),
          onPrompt: ({ message }) => prompter.text({ message }),
        }),
      },
    };
    const { profiles = [], configPatch = {}, defaultModel, notes } = await method.run(asked);
    return { profiles, changes: changesIn(configPatch, shared.config), defaultModel, notes };
  };
  const { id, label, hint, kind } = method;
  return { id, label, hint, takesKey: kind === "api_key" || kind === "token", run };
}

/** The hooks that talk to a person. */
export function signInHooks(
  link: PluginLink,
  provider: ProviderPlugin,
  context: () => ProviderContext,
): Pick<ModelProvider, "signIns" | "onSelected"> {
  return {
    signIns: (provider.auth ?? []).map((method) => signInBy(link, method, context)),
    onSelected:
      provider.onModelSelected &&
      (async (model, person) => provider.onModelSelected?.({ ...context(), model, prompter: wizardOver(person) })),
  };
}
