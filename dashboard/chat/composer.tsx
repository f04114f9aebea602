import { ArrowUp, ImagePlus, Square, X } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useRef, useState } from "react";
import type { ImagePart } from "../../src/core/messages.ts";
import { useAction } from "../gateway/hooks.ts";
import { Form } from "../ui/controls.tsx";
import { Outcome } from "../ui/feedback.tsx";
import { isPlainEnter } from "../ui/keys.ts";
import { numbered } from "../ui/layout.tsx";
import { dataUrlOf } from "../ui/media.tsx";

/** What was typed and not sent, by session, so that it outlasts a look at another page. */
const drafts = new Map<string, string>();

function readImage(file: File): Promise<ImagePart> {
  return new Promise((resolve, reject) => {
    if (!file.type.startsWith("image/")) throw new Error(`${file.name} is not a picture.`);
    const reader = new FileReader();
    reader.onerror = () => reject(reader.error);
    reader.onload = () =>
      resolve({ type: "image", mimeType: file.type, data: String(reader.result).replace(/^.*?,/, "") });
    reader.readAsDataURL(file);
  });
}

interface Props {
  sessionKey: string;
  onSend(text: string, images: ImagePart[]): Promise<void>;
  /** Given while there is a turn to stop. */
  onStop?(): Promise<void>;
}

export function Composer({ sessionKey, onSend, onStop }: Props): ReactNode {
  const [text, setText] = useState(drafts.get(sessionKey) ?? "");
  const [images, setImages] = useState<ImagePart[]>([]);
  const picker = useRef<HTMLInputElement>(null);
  const action = useAction();
  const isBlank = text.trim() === "" && images.length === 0;

  function write(next: string): void {
    drafts.set(sessionKey, next);
    setText(next);
  }

  async function send(): Promise<void> {
    if (isBlank) return;
    write("");
    setImages([]);
    await onSend(text.trim(), images).catch((error: unknown) => {
      write(text);
      setImages(images);
      throw error;
    });
  }

  const attach = (files: File[]): Promise<void> =>
    action.run(async () => {
      const added = await Promise.all(files.map(readImage));
      setImages((now) => [...now, ...added]);
    });

  function onKeyDown(event: KeyboardEvent): void {
    if (!isPlainEnter(event)) return;
    event.preventDefault();
    void action.run(send);
  }

  return (
    <Form className="composer stack" onSubmit={() => action.run(send)}>
      <Outcome of={action} />
      {images.length > 0 && (
        <div className="actions">
          {numbered(images).map(({ key, item }) => (
            <button
              key={key}
              type="button"
              className="thumb"
              aria-label={`Remove picture ${key + 1}`}
              onClick={() => setImages(images.toSpliced(key, 1))}
            >
              <img src={dataUrlOf(item)} alt="" /> <X aria-hidden />
            </button>
          ))}
        </div>
      )}
      <div className="composer-box">
        <input
          ref={picker}
          type="file"
          accept="image/*"
          multiple
          hidden
          onChange={({ target }) => {
            void attach([...(target.files ?? [])]);
            target.value = "";
          }}
        />
        <button type="button" className="icon" aria-label="Attach pictures" onClick={() => picker.current?.click()}>
          <ImagePlus aria-hidden />
        </button>
        <textarea
          aria-label="Message"
          placeholder="Write a message, or /help"
          rows={1}
          value={text}
          onChange={({ target }) => write(target.value)}
          onKeyDown={onKeyDown}
          onPaste={({ clipboardData: { files } }) => files.length > 0 && attach([...files])}
        />
        {onStop && (
          <button type="button" className="icon" aria-label="Stop" onClick={() => action.run(onStop)}>
            <Square aria-hidden fill="currentColor" />
          </button>
        )}
        <button type="submit" className="icon primary" aria-label="Send" disabled={isBlank}>
          <ArrowUp aria-hidden />
        </button>
      </div>
    </Form>
  );
}
