import type { Command } from "commander";
import type { Offer } from "../../plugins/marketplace/manage.ts";
import { shorten } from "../../skills/prompt.ts";
import { installHost } from "../context.ts";
import { wholeNumber } from "../options.ts";
import { count, print, show } from "../output.ts";

interface Options {
  json?: boolean;
  limit: number;
}

const manage = (): Promise<typeof import("../../plugins/marketplace/manage.ts")> =>
  import("../../plugins/marketplace/manage.ts");

export function defineMarketplaces(plugins: Command): void {
  const marketplace = plugins.command("marketplace").description("Browse and manage plugin marketplaces");

  marketplace
    .command("add <source>")
    .description("Add a folder, a git URL or OWNER/REPO")
    .option("--name <name>", "in place of its own name")
    .action(async (source: string, options: { name?: string }) => {
      const { name, count: size } = await (await manage()).addMarketplace(installHost(), source, options.name);
      print(`Added "${name}", with ${count(size, "plugin")}. Install one with: pulseclaw plugins install NAME@${name}`);
    });

  marketplace
    .command("list [marketplace]")
    .description("List the known marketplaces, or what one of them or clawhub offers")
    .option("--limit <count>", "how many to fetch from ClawHub", wholeNumber(1), 100)
    .option("--json", "print JSON")
    .action(async (name: string | undefined, options: Options) => {
      const { browseClawHub, CLAWHUB, listMarketplaces, offersOf } = await manage();
      if (name === CLAWHUB)
        return showOffers(await browseClawHub(installHost(), options.limit), options, options.limit);
      if (name) return showOffers(await offersOf(installHost(), name), options);
      const marketplaces = listMarketplaces(installHost());
      show({ marketplaces }, options, () => [
        ...marketplaces.map(
          (known) => `${known.name} | ${known.source}${known.addedBy === "claude" ? " | from Claude" : ""}`,
        ),
        `${CLAWHUB} | built in`,
      ]);
    });

  marketplace
    .command("remove <name>")
    .description("Forget a marketplace. What was installed from it stays")
    .action(async (name: string) => {
      await (await manage()).removeMarketplace(installHost(), name);
      print(`Removed "${name}".`);
    });

  plugins
    .command("search <words...>")
    .description("Search ClawHub for plugins")
    .option("--limit <count>", "how many to show, up to 100", wholeNumber(1), 20)
    .option("--json", "print JSON")
    .action(async (words: string[], options: Options) => {
      showOffers(
        await (await manage()).browseClawHub(installHost(), options.limit, words.join(" ")),
        options,
        options.limit,
      );
    });
}

function showOffers(offers: Offer[], options: Options, limit?: number): void {
  // A stranger wrote this text, and a terminal would obey control characters in it.
  const lineOf = ({ install, version, description = "" }: Offer): string =>
    [install, version, shorten(description, 100)]
      .filter(Boolean)
      .join(" | ")
      .replaceAll(/\p{Cc}+/gu, " ");
  const last = offers.length === limit ? ["There may be more: raise --limit."] : [];
  show({ plugins: offers }, options, () =>
    offers.length > 0 ? [...offers.map(lineOf), ...last] : ["No plugins were found."],
  );
}
