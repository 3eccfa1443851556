import { decodeLatin1 } from "../text/latin1.js";
import { damaged, pastTheEnd } from "./binary-error.js";

/** The integers and strings in some bytes. A read out of bounds throws a BinaryError. */
export class Fields {
  private readonly view: DataView;

  constructor(
    readonly bytes: Uint8Array,
    private readonly what: string,
    private readonly little = true,
  ) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  u8(at: number): number {
    return this.view.getUint8(this.within(at, 1));
  }

  u16(at: number): number {
    return this.view.getUint16(this.within(at, 2), this.little);
  }

  u32(at: number): number {
    return this.view.getUint32(this.within(at, 4), this.little);
  }

  /** Rounded above 2^53, which is past the end of any file. */
  u64(at: number): number {
    const first = this.u32(at);
    const second = this.u32(at + 4);
    return this.little ? first + second * 2 ** 32 : first * 2 ** 32 + second;
  }

  /** Checks that a range is all there. */
  require(at: number, size: number, what: string): void {
    if (at + size > this.bytes.length) throw pastTheEnd(what, at + size, this.bytes.length);
  }

  part(at: number, size: number, what: string): Fields {
    this.require(at, size, what);
    return new Fields(this.bytes.subarray(at, at + size), what, this.little);
  }

  text(at: number, size: number): string {
    return decodeLatin1(this.bytes.subarray(this.within(at, size), at + size));
  }

  /** Text up to a NUL. */
  cString(at: number): string {
    const end = this.bytes.indexOf(0, at);
    if (end < 0) throw damaged(`a name in ${this.what} has no end`);
    return this.text(at, end - at);
  }

  /** Compares without decoding, since most names in a cubin are long and of no interest. */
  hasText(at: number, text: string): boolean {
    for (let index = 0; index < text.length; index++) {
      if (this.bytes[at + index] !== text.charCodeAt(index)) return false;
    }
    return true;
  }

  private within(at: number, size: number): number {
    if (at + size > this.bytes.length) {
      throw pastTheEnd(`a field of ${this.what}`, at + size, this.bytes.length);
    }
    return at;
  }
}
