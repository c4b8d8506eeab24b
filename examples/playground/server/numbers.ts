// Reads numbers as people type them, whichever way their country groups digits.

export interface Limits {
  most: number;
  whole: boolean;
}

/** The number, or a sentence that says why there is none. */
type Reading = number | string;

const POWERS = new Map(
  Object.entries({ k: 3, thousand: 3, m: 6, million: 6, b: 9, bn: 9, billion: 9, trillion: 12 }),
);
const NUMERAL = /^([-+]?)([.,]?\d[\d.,'’_ ]*)(?:e([-+]?\d{1,3})|([a-z]+?)s?)?$/;
/** The last point or comma can start decimals, unless the same mark came before. */
const DECIMALS = /^(?:([^.]*)\.|([^,]*),)(\d*)$/;

/** Groups go uneven while a digit is edited, but with no group of three they are not groups. */
function isGrouped(digits: string): boolean {
  const groups = digits.split(/\D/);
  return groups.length === 1 || groups.slice(1).some((group) => group.length >= 3);
}

/** Writes a number so that it has one reading. Exactly three decimals would look like a group. */
const unmistakably = (value: number) => String(value).replace(/\.\d{3}(?!\d)/, "$&0");

function parse(typed: string, whole: boolean): Reading {
  const match = NUMERAL.exec(typed.normalize("NFKC").toLowerCase());
  const [, sign, numeral = "", exponent, word] = match ?? [];
  const power = word ? POWERS.get(word) : Number(exponent ?? 0);
  if (!match || power === undefined) return "That is not a number such as 25 or 3 million.";

  const digits = numeral.replace(/\D+$/, "");
  const [, beforePoint, beforeComma, fraction = ""] = DECIMALS.exec(digits) ?? [];
  const integer = beforePoint ?? beforeComma ?? digits;
  const join = (middle: string) =>
    Number(`${sign}${integer.replace(/\D/g, "")}${middle}${fraction}e${power}`);
  if (!isGrouped(integer)) {
    const examples = whole ? "2500 or 2.5 million" : "250 or 2.5";
    return `The digits are not grouped in threes. Enter a number such as ${examples}.`;
  }

  if (fraction && /[1-9]/.test(integer)) {
    const cannotHaveDecimals = whole && power === 0 && !/[.,]/.test(integer);
    if (cannotHaveDecimals && fraction.length === 3) return join("");
    if (fraction.length === 3 || (cannotHaveDecimals && Number.isInteger(join(".")))) {
      const mark = beforePoint === undefined ? "comma" : "point";
      const readings = [join("."), join("")].map(unmistakably).join(" or ");
      return `The ${mark} can be read in two ways. Enter ${readings}.`;
    }
  }
  return join(".");
}

export function readPositiveNumber(typed: string, { most, whole }: Limits): Reading {
  if (typed === "") return "Enter a number.";
  if (typed.length > 100) return "That is too long for a number.";
  const value = parse(typed, whole);
  if (typeof value === "string") return value;
  if (value <= 0) return `That is ${value < 0 ? "negative" : "zero"}. Enter a number above 0.`;
  if (value > most) return `That is more than the limit of ${most.toLocaleString("en")}.`;
  if (whole && !Number.isInteger(value)) return `That reads as ${value}. Enter a whole number.`;
  return value;
}
