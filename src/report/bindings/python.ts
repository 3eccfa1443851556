import { withNotes, type Bound, type Member, type Printer, type Scalar } from "./binding.js";
import { literalBytes } from "./escape.js";
import { pascalCase, wordSet } from "./identifiers.js";

// prettier-ignore
const TYPES: Readonly<Record<Scalar, string>> = {
  i8: "c_int8", i16: "c_int16", i32: "c_int32", i64: "c_int64",
  u8: "c_uint8", u16: "c_uint16", u32: "c_uint32", u64: "c_uint64",
  f32: "c_float", f64: "c_double",
};

const KEYWORDS = `
  and as assert async await break class continue def del elif else except finally for from global
  if import in is lambda nonlocal not or pass raise return try while with yield`;

/** A field would hide these methods of the class. */
const CLASS_METHODS = "from_address from_buffer from_buffer_copy from_param in_dll mro";

export const PYTHON: Printer = {
  comment: "#",
  prelude: ["", "import ctypes"],
  gap: "\n\n\n",
  reserved: wordSet(`${KEYWORDS} ${CLASS_METHODS}`),
  print({ identifier, symbol, title, members, bytes, bounds }) {
    const type = `${pascalCase(identifier)}Args`;
    const head = [
      `# ${title}`,
      `class ${type}(ctypes.Structure):`,
      // Without this, a misspelt field would be a new attribute, and the real one would stay 0.
      "    __slots__ = ()",
      `    SYMBOL = b"${literalBytes(symbol, "hex").join("")}"`,
      `    PARAM_BYTES = ${bytes}`,
      ...bounds.map((bound) => `    ${bound.name} = ${valueOf(bound)}`),
      "",
    ];
    if (members.length === 0) return [...head, "    _fields_ = []"];
    return [
      ...head,
      "    _fields_ = [",
      ...withNotes(members, "  #", (member) => `        ("${member.name}", ${typeOf(member)}),`),
      "    ]",
      "",
      "",
      ...members.map(({ name, offset }) => `assert ${type}.${name}.offset == ${offset}`),
      `assert ctypes.sizeof(${type}) >= ${type}.PARAM_BYTES`,
    ];
  },
};

function typeOf({ scalar, count }: Member): string {
  return `ctypes.${TYPES[scalar]}${count ? ` * ${count}` : ""}`;
}

function valueOf({ value }: Bound): string {
  if (value === true) return "True";
  return typeof value === "number" ? `${value}` : `(${value.x}, ${value.y}, ${value.z})`;
}
