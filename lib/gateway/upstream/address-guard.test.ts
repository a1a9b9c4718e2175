import { expect, test } from "vitest";
import { guardedLookup, refusalOf } from "./address-guard";

/** What a socket would be told of a name with these addresses. No socket is ever opened. */
const lookUp = (...addresses: string[]) =>
  new Promise((resolve) => {
    const resolver = async () =>
      addresses.map((address) => ({ address, family: address.includes(":") ? 6 : 4 }));
    guardedLookup(resolver)("server.test", { all: true }, (error, found) => resolve(error?.message ?? found));
  });

test.each([
  "169.254.169.254",
  "169.254.0.1",
  "100.100.100.200",
  "::ffff:169.254.169.254",
  "::ffff:a9fe:a9fe",
  "64:ff9b::a9fe:a9fe",
  "fe80::1%eth0",
  "fd00:ec2::254",
])("a name is refused if one of its addresses is %s", async (address) => {
  expect(await lookUp("192.0.2.1", address)).toBe(
    `${address} is a link-local or metadata address, which is never contacted`,
  );
});

test.each(["127.0.0.1", "10.1.2.3", "169.255.0.1", "::1", "2001:db8::1"])(
  "%s is allowed",
  async (address) => {
    expect(await lookUp(address)).toMatchObject([{ address }]);
  },
);

test.each(["2852039166", "0xa9.0xfe.0xa9.0xfe", "0251.0376.43518"])(
  "an address written in a URL as %s is refused",
  (host) => {
    expect(refusalOf(new URL(`http://${host}/`).hostname)).toBeDefined();
  },
);
