import { AXES } from "../../analysis/kernel/shape.js";
import { withNotes, type Binding, type Bound, type Printer, type Scalar } from "./binding.js";
import { literalBytes } from "./escape.js";
import { shortHash, wordSet } from "./identifiers.js";

// prettier-ignore
const TYPES: Readonly<Record<Scalar, string>> = {
  i8: "int8_t", i16: "int16_t", i32: "int32_t", i64: "int64_t",
  u8: "uint8_t", u16: "uint16_t", u32: "uint32_t", u64: "uint64_t",
  f32: "float", f64: "double",
};

/** Of C23 and C++26. */
const KEYWORDS = `
  alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t
  char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr
  constinit continue contract_assert decltype default delete do double dynamic_cast else enum
  explicit export extern false float for friend goto if inline int long mutable namespace new
  noexcept not not_eq nullptr operator or or_eq private protected public register reinterpret_cast
  requires restrict return short signed sizeof static static_assert static_cast struct switch
  template this thread_local throw true try typedef typeid typename typeof typeof_unqual union
  unsigned using virtual void volatile wchar_t while xor xor_eq`;

/** Macros in lower case: of compilers, the C library, POSIX, windows.h and Qt. */
const MACROS = `
  i386 linux mips sparc sun unix
  assert complex errno imaginary math_errhandling noreturn offsetof stderr stdin stdout
  d_fileno h_addr h_errno s6_addr s_addr sa_handler sa_sigaction sched_priority si_addr si_pid
  si_status si_uid si_value st_atime st_ctime st_mtime
  cdecl far hyper interface near pascal small
  emit foreach forever signals slots`;

/** The longest string literal that C11 guarantees. `-pedantic` warns of a longer one. */
const LONGEST_LITERAL = 4095;

export const C: Printer = {
  comment: "//",
  prelude: ["", "#include <assert.h>", "#include <stddef.h>", "#include <stdint.h>"],
  gap: "\n\n",
  // In C++, a member named `uint32_t` would hide the type.
  reserved: wordSet(`${KEYWORDS} ${MACROS} ${Object.values(TYPES).join(" ")}`),
  print(binding) {
    const { identifier, title, members, bytes, bounds } = binding;
    const prefix = identifier.toUpperCase();
    const constants = [
      ...symbolLines(binding),
      `#define ${prefix}_PARAM_BYTES ${bytes}`,
      ...bounds.flatMap(boundMacros).map((macro) => `#define ${prefix}_${macro}`),
    ];
    // With a guard made from its text, two headers may hold the same kernel. If they disagree about
    // it, the compiler says so.
    const code = [...constants, ...(members.length > 0 ? structLines(binding) : [])];
    const guard = `PTX_HEADER_${prefix}_${shortHash(code.join("\n")).toUpperCase()}`;
    return [`// ${title}`, `#ifndef ${guard}`, `#define ${guard}`, ...code, "#endif"];
  },
};

function symbolLines({ identifier, symbol }: Binding): string[] {
  const macro = `#define ${identifier.toUpperCase()}_SYMBOL`;
  // A hex escape would take in the digits that follow it.
  const bytes = literalBytes(symbol, "octal");
  if (bytes.length <= LONGEST_LITERAL) return [`${macro} "${bytes.join("")}"`];
  const characters = [...bytes, "\\0"].map((byte) => `'${byte}',`);
  const rows = Array.from({ length: Math.ceil(characters.length / 16) }, (_, row) =>
    characters.slice(16 * row, 16 * (row + 1)).join(" "),
  );
  return [
    `static inline const char *${identifier}_symbol(void) {`,
    "    static const char symbol[] = {",
    ...rows.map((row) => `        ${row}`),
    "    };",
    "    return symbol;",
    "}",
    `${macro} (${identifier}_symbol())`,
  ];
}

function boundMacros({ name, value }: Bound): string[] {
  return typeof value === "object"
    ? AXES.map((axis) => `${name}_${axis.toUpperCase()} ${value[axis]}`)
    : [`${name} ${Number(value)}`];
}

function structLines({ identifier, members }: Binding): string[] {
  const type = `${identifier}_args`;
  const bytes = `${identifier.toUpperCase()}_PARAM_BYTES`;
  return [
    "",
    `typedef struct ${type} {`,
    ...withNotes(
      members,
      " //",
      ({ name, scalar, count }) => `    ${TYPES[scalar]} ${name}${count ? `[${count}]` : ""};`,
    ),
    `} ${type};`,
    "",
    ...members.map(
      ({ name, offset }) => `static_assert(offsetof(${type}, ${name}) == ${offset}, "offset");`,
    ),
    `static_assert(sizeof(${type}) >= ${bytes}, "size");`,
  ];
}
