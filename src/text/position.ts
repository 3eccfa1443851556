import { countLineFeeds } from "./census.js";
import type { Chunk } from "./chunk.js";
import type { Rope } from "./rope.js";
import type { Position } from "./span.js";

/** How far into each text its lines have been counted. */
const cursors = new WeakMap<Rope, { readonly offset: number; readonly position: Position }>();

/**
 * The line and column of an offset in a text that begins at `start`. It counts on from the last
 * offset asked, so ascending offsets cost one pass in all, and there is no index.
 */
export function positionAt(text: Rope, start: Position, offset: number): Position {
  const cursor = cursors.get(text);
  const from = cursor && cursor.offset <= offset ? cursor : { offset: 0, position: start };
  const position = advance(from.position, text.piecesIn(from.offset, offset));
  cursors.set(text, { offset, position });
  return position;
}

/** The position at the end of some text. */
export function advance({ line, column }: Position, pieces: readonly Chunk[]): Position {
  for (const piece of pieces) {
    const last = piece.lastIndexOf("\n");
    column = last < 0 ? column + piece.length : piece.length - last;
    line += countLineFeeds(piece);
  }
  return { line, column };
}
