import type { ReactNode } from "react";
import type { ImagePart, Reply, TextPart } from "../../src/core/messages.ts";
import { listOf, valueAt } from "../../src/core/values.ts";
import { useQuery } from "../gateway/hooks.ts";
import { Answered } from "./feedback.tsx";
import { numbered } from "./layout.tsx";

export const dataUrlOf = ({ mimeType, data }: Omit<ImagePart, "type">): string => `data:${mimeType};base64,${data}`;

/** The pictures in a message or a tool's result, and the files that it names. */
export function mediaIn({
  content,
  details,
}: {
  content: string | (TextPart | ImagePart)[];
  details?: unknown;
}): string[] {
  const named = listOf((valueAt(details, ["media"]) as Reply | undefined)?.mediaUrls).map(String);
  // A tool that names its picture also shows it to the model.
  if (named.length > 0 || typeof content === "string") return named;
  return content.flatMap((part) => (part.type === "image" ? [dataUrlOf(part)] : []));
}

export function OutsideLink({ href, children }: { href: string; children: ReactNode }): ReactNode {
  if (!/^(https?|mailto):/i.test(href)) return children;
  return (
    <a href={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

function Inline({ url, name }: { url: string; name: string }): ReactNode {
  if (url.startsWith("data:image/")) return <img className="media" src={url} alt={name} />;
  const Player = url.startsWith("data:audio/") ? "audio" : url.startsWith("data:video/") ? "video" : undefined;
  if (Player) return <Player className="media" src={url} aria-label={name} controls />;
  return (
    <a href={url.replace(/^[^,]*;base64/, "data:application/octet-stream;base64")} download={name}>
      Download {name}
    </a>
  );
}

interface MediaProps {
  source: string;
  /** Whose workspace a relative path starts in. */
  sessionKey: string;
}

function LocalFile({ source, sessionKey }: MediaProps): ReactNode {
  return (
    <Answered query={useQuery("media.read", { source, sessionKey })}>
      {(file) => <Inline url={dataUrlOf(file)} name={file.fileName ?? "Attachment"} />}
    </Answered>
  );
}

/** What lies on another site is only linked to, since fetching it would tell that site what is being read. */
export function Media({ source, sessionKey }: MediaProps): ReactNode {
  if (source.startsWith("data:")) return <Inline url={source} name="Attachment" />;
  if (/^https?:/i.test(source)) return <OutsideLink href={source}>{source}</OutsideLink>;
  return <LocalFile source={source} sessionKey={sessionKey} />;
}

export function Gallery({ sources, sessionKey }: { sources: string[]; sessionKey: string }): ReactNode {
  if (sources.length === 0) return null;
  return (
    <div className="gallery">
      {numbered(sources).map(({ key, item }) => (
        <Media key={key} source={item} sessionKey={sessionKey} />
      ))}
    </div>
  );
}
