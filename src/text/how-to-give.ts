/** Ends a sentence such as "Give it …", for an option's flag. The page names its field instead. */
export type HowToGive = (option: "driver" | "grid" | "registers" | "dynamic-shared") => string;

export const withFlag: HowToGive = (option) => `with --${option}`;
