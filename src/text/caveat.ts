/** Goes with each "yes" that rests on PTX. */
export const INSTRUCTIONS_UNCHECKED = "Instructions other than `call` were not checked.";
