import type { Counts, ResourceKey } from "../../api/types";
import type { Holding, Item, Listing } from "../inventory/types";

export type Validity = "expired" | "not-yet-valid" | "expiring" | "valid";

export interface Certificate {
  serial: string;
  notBefore: string;
  notAfter: string;
  validity: Validity;
  names: string[];
  nameCount: number;
}

export interface HeldCertificate extends Holding {
  delivered: Certificate[];
  deliveredCount: number;
  loaded: Certificate[];
  loadedCount: number;
}

export interface CertificateItem extends Item<HeldCertificate> {
  source: "secret" | "file" | "inline";
  kind: "leaf" | "ca";
  resource: ResourceKey;
  firstToExpire: { proxy: string; certificate: Certificate } | null;
}

export interface Certificates extends Listing<CertificateItem> {
  validities: Counts<Validity>;
}
