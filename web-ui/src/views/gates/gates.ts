// What the form offers for each gate. The server alone judges the values.
import type { GateName } from "../../links";

export interface Field {
  /** The gate's parameter. */
  name: string;
  label: string;
  example?: string;
  hint?: string;
  repeats?: boolean;
  /** Makes it a checkbox that gives this value. */
  checked?: "true" | "false";
  /** It takes half a row. */
  short?: boolean;
}

export interface Gate {
  name: GateName;
  asks: string;
  fields: Field[];
  /** There is no question until one of each list is given. */
  needs: string[][];
  /** What to say until then. */
  prompt?: string;
}

export const WHOM: Field[] = [
  { name: "selector", label: "With the labels", example: "app=shop,track!=canary" },
  { name: "proxy", label: "Only the proxy", example: "its id or admin address" },
  { name: "min", label: "Share that must pass", example: "100%", short: true },
  { name: "expect", label: "Fewest proxies", example: "1", short: true },
];

export const GATES: Gate[] = [
  {
    name: "traffic",
    asks: "Can these proxies take traffic?",
    needs: [],
    fields: [
      {
        name: "resource",
        label: "Resource",
        example: "listener/web",
        hint: "Only this and what it needs count. Blank means everything.",
        repeats: true,
      },
      {
        name: "baseline",
        label: "Baseline",
        example: "track=stable",
        hint: "Problems that these proxies have too do not count.",
      },
    ],
  },
  {
    name: "effective",
    asks: "Is my change in effect?",
    needs: [["resource"], ["contains", "absent", "version", "digest", "changedSince", "intended"]],
    prompt: "Name a resource, and say which contents you are waiting for.",
    fields: [
      { name: "resource", label: "Resource", example: "route/shop" },
      { name: "contains", label: "Contains the text", example: "/admin", repeats: true },
      { name: "absent", label: "Lacks the text", repeats: true },
      { name: "version", label: "Version", short: true },
      { name: "digest", label: "Digest", short: true },
      { name: "changedSince", label: "Changed since", example: "2026-01-31T09:00:00Z" },
      { name: "intended", label: "Is what the control plane intends", checked: "true" },
      { name: "drained", label: "Do not wait for old connections", checked: "false" },
    ],
  },
  {
    name: "certificate",
    asks: "Do clients get this certificate?",
    needs: [["secret"], ["serial", "sha256"]],
    prompt: "Name a secret, and give the certificate's serial number or fingerprint.",
    fields: [
      { name: "secret", label: "Secret", example: "shop-cert" },
      { name: "serial", label: "Serial number", example: "0A:1B:2C" },
      { name: "sha256", label: "SHA-256 fingerprint" },
      {
        name: "serverName",
        label: "Server name",
        example: "shop.example",
        hint: "Only clients that send this name count.",
      },
    ],
  },
  {
    name: "readiness",
    asks: "Has this proxy finished starting?",
    needs: [],
    fields: [
      {
        name: "resource",
        label: "Resource",
        example: "listener/web",
        hint: "Only this listener counts. Blank means all.",
        repeats: true,
      },
      {
        name: "giveUpAfter",
        label: "Give up after",
        example: "2m",
        hint: "A live Envoy of this age passes anyway.",
      },
    ],
  },
];
