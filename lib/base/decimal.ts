interface Decimal {
  sign: number;
  /** Without leading or trailing zeros. */
  digits: string;
  /** The value is 0.digits times ten to this power. */
  exponent: number;
}

const DECIMAL = /^([+-]?)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i;

function parse(text: string): Decimal | undefined {
  const [matched, sign, whole = "", fraction = "", exponent = "0"] = DECIMAL.exec(text) ?? [];
  if (!matched) return undefined;
  const all = whole + fraction;
  const first = all.search(/[1-9]/);
  if (first === -1) return { sign: 0, digits: "", exponent: 0 };
  let end = all.length;
  while (all[end - 1] === "0") end--;
  return {
    sign: sign === "-" ? -1 : 1,
    digits: all.slice(first, end),
    exponent: whole.length - first + Number(exponent),
  };
}

/** Orders two numbers by their text, without rounding: -1, 0 or 1, and NaN if either is no decimal. */
export function compareDecimals(left: string, right: string): number {
  const a = parse(left);
  const b = parse(right);
  if (!a || !b) return Number.NaN;
  if (a.sign !== b.sign) return Math.sign(a.sign - b.sign);
  if (a.exponent !== b.exponent) return a.sign * Math.sign(a.exponent - b.exponent);
  if (a.digits === b.digits) return 0;
  return a.digits < b.digits ? -a.sign : a.sign;
}
