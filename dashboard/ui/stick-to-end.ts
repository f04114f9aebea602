const NEAR_PX = 60;

/** A ref for a scrolling box with one child. It follows that child's growth, unless the reader has scrolled away. */
export function stickToEnd(box: HTMLElement | null): (() => void) | undefined {
  if (!box) return undefined;
  let [isAtEnd, lastTop] = [true, 0];
  const onScroll = (): void => {
    const isNear = box.scrollHeight - box.scrollTop - box.clientHeight < NEAR_PX;
    // Growth may outrun the scrolling that follows it, so only a move upwards lets go.
    isAtEnd = isNear || (isAtEnd && box.scrollTop >= lastTop);
    lastTop = box.scrollTop;
  };
  const observer = new ResizeObserver(() => isAtEnd && box.scrollTo({ top: box.scrollHeight }));
  for (const element of [box, box.firstElementChild as Element]) observer.observe(element);
  box.addEventListener("scroll", onScroll);
  return () => {
    observer.disconnect();
    box.removeEventListener("scroll", onScroll);
  };
}
