const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const YEAR = 365.25 * 86400;
const UNITS = { year: YEAR, month: YEAR / 12, day: 86400, hour: 3600, minute: 60, second: 1 };

function scientific(value: number): string {
  const [mantissa, exponent = ""] = value.toExponential(1).split("e");
  const raised = exponent.replace("+", "").replace("-", "⁻");
  return `${mantissa} × 10${raised.replace(/\d/g, (digit) => SUPERSCRIPTS.charAt(Number(digit)))}`;
}

export function count(value: number): string {
  return value < 1e15 ? Math.round(value).toLocaleString("en") : scientific(value);
}

/** A few digits, and never 0 for what is only small. */
export function roughly(value: number): string {
  if (value >= 1e15 || (value > 0 && value < 1e-4)) return scientific(value);
  return value.toLocaleString("en", {
    notation: value >= 1e6 ? "compact" : "standard",
    compactDisplay: "long",
    ...(value < 10 || value >= 1e6
      ? { maximumSignificantDigits: 2 }
      : { maximumFractionDigits: 0 }),
  });
}

export function percent(odds: number): string {
  return odds >= 0.995 && odds < 1 ? "over 99%" : `${roughly(odds * 100)}%`;
}

export function duration(seconds: number): string {
  for (const [unit, size] of Object.entries(UNITS)) {
    if (seconds >= 2 * size) return `${roughly(seconds / size)} ${unit}s`;
  }
  return "under 2 seconds";
}
