import { expect, test } from "vitest";
import { addressForPhones } from "./address";

test.each([
  ["https://crew.example.com", "http://127.0.0.1:7420", "https://crew.example.com"],
  ["http://127.0.0.1:7420", "http://192.168.1.20:7420", "http://192.168.1.20:7420"],
  ["http://127.0.0.1:7420", "http://127.example.com", "http://127.example.com"],
  ["http://[::1]:7420", "http://crew.localhost:7420", undefined],
  ["http://127.0.0.2", "http://localhost:7420", undefined],
])("a server at %s, seen from %s, is at %s for a phone", (publicUrl, here, expected) => {
  expect(addressForPhones(publicUrl, here)?.origin).toBe(expected);
});
