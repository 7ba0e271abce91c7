paths:
  /api/v1/certificates:
    get:
      operationId: listCertificates
      summary: Certificates, loaded against delivered
      description: Leaves and CA bundles that listeners and clusters use. Those not loaded or missing come first, then the first to expire.
      parameters:
        - {name: state, in: query, description: Only where it is in one of these states., explode: false, schema: {type: array, items: {$ref: "#/components/schemas/CertificateState"}}}
        - {name: validity, in: query, description: Only where the certificate in use is one of these., explode: false, schema: {type: array, items: {$ref: "#/components/schemas/Validity"}}}
        - {name: kind, in: query, description: Any of these kinds., explode: false, schema: {type: array, items: &kind {type: string, enum: [leaf, ca]}}}
        - {name: source, in: query, description: Any of these sources., explode: false, schema: {type: array, items: &source {type: string, enum: [secret, file, inline]}}}
        - {name: q, in: query, description: "Text in the name, a subject alternative name or the proxy's id; a host that a wildcard covers; or a serial or SHA-256 fingerprint as tools print it.", schema: {type: string}, example: "0A:1B:2C"}
        - &name {name: name, in: query, description: Only this name., schema: {type: string}, example: shop}
        - &proxy {name: proxy, in: query, description: Only the proxy with this id., schema: {type: string}, example: edge-1}
        - &selector {$ref: "#/components/parameters/selector"}
        - &by {name: by, in: query, description: "One item for each name, or for each name and proxy.", schema: {type: string, enum: [name, proxy], default: name}}
        - &limit {$ref: "#/components/parameters/limit"}
        - &cursor {$ref: "#/components/parameters/cursor"}
      responses:
        "200": {description: One page., content: {application/json: {schema: {$ref: "#/components/schemas/CertificatePage"}}}}
        <<: &refusals
          "400": {$ref: "#/components/responses/BadRequest"}
          "401": {$ref: "#/components/responses/Unauthorized"}
          default: {$ref: "#/components/responses/Refused"}

  /api/v1/wasm:
    get:
      operationId: listWasmPlugins
      summary: Wasm plugins, and whether they run
      description: Sorted by state, worst first, then by name.
      parameters:
        - {name: state, in: query, description: Only where it is in one of these states., explode: false, schema: {type: array, items: {$ref: "#/components/schemas/PluginState"}}}
        - {name: onFailure, in: query, description: Any of these failure policies., explode: false, schema: {type: array, items: &onFailure {type: string, enum: [fail-closed, fail-open, fail-reload]}}}
        - {name: q, in: query, description: "Text in the name, location, sha256, vm_id or the proxy's id, in any letter case.", schema: {type: string}, example: auth}
        - *name
        - *proxy
        - *selector
        - *by
        - *limit
        - *cursor
      responses:
        "200": {description: One page., content: {application/json: {schema: {$ref: "#/components/schemas/PluginPage"}}}}
        <<: *refusals

components:
  schemas:
    CertificateState: {description: Whether the newest certificate is loaded., type: string, enum: [not-loaded, missing, unknown, unverified, pending, loaded]}
    Validity: {description: "`expiring` is in both the last tenth of its lifetime and its last 14 days.", type: string, enum: [expired, not-yet-valid, expiring, valid]}
    PluginState: {description: Whether a plugin's module runs., type: string, enum: [not-loaded, crashed, outdated, unknown, unverified, fetching, loaded]}

    CertificateStateCounts:
      description: A count for each state.
      type: object
      properties:
        not-loaded: {description: Some or all of its users lack the newest., type: integer}
        missing: {description: "Referenced, and never delivered.", type: integer}
        unknown: &unknown {description: Last seen on a proxy that has no fresh evidence., type: integer}
        unverified: &unverified {description: Neither proved nor refuted., type: integer}
        pending: {description: On its way., type: integer}
        loaded: &loaded {description: "Loaded, with proof.", type: integer}

    PluginStateCounts:
      description: A count for each state.
      type: object
      properties:
        not-loaded: {description: Accepted and not running on every worker., type: integer}
        crashed: {description: "Trapped, whether or not it is reloaded.", type: integer}
        outdated: {description: The module that it was to replace still runs., type: integer}
        unknown: *unknown
        unverified: *unverified
        fetching: {description: Has a remote module and is still warming., type: integer}
        loaded: *loaded

    Certificate:
      description: The public facts of a certificate.
      type: object
      properties:
        serial: {description: Lower-case hex without leading zeros., type: string}
        notBefore: {description: The start of its validity., type: string, format: date-time}
        notAfter: {description: The end of its validity., type: string, format: date-time}
        validity: {description: By the server's clock., $ref: "#/components/schemas/Validity"}
        nameCount: {description: How many subject alternative names it has., type: integer}
        names: {description: "Up to 3 of them, those that match `q` first.", type: array, items: {type: string}}

    CertificateItem:
      description: One leaf or CA bundle, on the proxies that pass the filters.
      type: object
      properties:
        name: {description: "The secret's name, else the file's path, else the TYPE/NAME of its first user.", type: string}
        source: {description: How Envoy gets it., <<: *source}
        kind: {description: "Whether it is presented to peers, or verifies them.", <<: *kind}
        resource: {description: What has to change for it to change., $ref: "#/components/schemas/ResourceKey"}
        <<: &counts
          proxyCount: {description: How many proxies this item stands for., type: integer}
          holderCount: {description: "How many of the selected proxies have this name, whatever the other filters.", type: integer}
        states: {description: "Its proxies, by state.", $ref: "#/components/schemas/CertificateStateCounts"}
        variantCount: {description: How many different contents they have loaded., type: integer}
        worst:
          description: "On the proxy where its state is worst, and then where it expires first."
          type: object
          properties:
            <<: &holding
              proxy: {description: The proxy's id., type: string}
              evidenceAt: {description: When the last good read of it began., type: [string, "null"], format: date-time}
              reason: {description: Why the state is what it is., type: string}
              userCount: {description: How many resources use it there., type: integer}
              users: {description: Up to 3 of them., type: array, items: {$ref: "#/components/schemas/ResourceKey"}}
            state: {description: Its state there., $ref: "#/components/schemas/CertificateState"}
            deliveredCount: {description: "How many certificates the newest version has; 0 where no dump shows it, as for a file.", type: integer}
            delivered: {description: "Up to 3 of them: first those that match `q`, then those not loaded.", type: array, items: {$ref: "#/components/schemas/Certificate"}}
            loadedCount: {description: "How many are loaded, or were last seen to be; 0 if none, or not known.", type: integer}
            loaded: {description: Up to 3 of them., type: array, items: {$ref: "#/components/schemas/Certificate"}}
        firstToExpire:
          description: "Where it expires first; null if no certificate is known. A bundle lasts as long as its last CA. Where the state is not `loaded`, this may be the one delivered or last seen."
          type: [object, "null"]
          properties:
            proxy: {description: The proxy's id., type: string}
            certificate: {description: The certificate., $ref: "#/components/schemas/Certificate"}

    CertificatePage:
      description: A page of certificates.
      type: object
      properties:
        <<: &page
          proxies: {description: How many proxies are selected., type: integer}
          unknownProxies: {description: Those without fresh evidence. Only what was last seen there is listed., type: integer}
          proxiesWithoutAdmin: {description: Those that only CSDS knows. Nothing is listed for them., type: integer}
          copies: {description: "One for each name on each proxy, before `state` and `validity` apply.", type: integer}
          total: {description: How many items pass all filters., type: integer}
          next: {description: The `cursor` of the next page; null on the last., type: [string, "null"]}
        states: {description: "The `copies`, by state.", $ref: "#/components/schemas/CertificateStateCounts"}
        validities:
          description: "The `copies`, by validity."
          type: object
          properties:
            expired: {description: Past its end., type: integer}
            not-yet-valid: {description: Before its start., type: integer}
            expiring: {description: Near its end., type: integer}
            valid: {description: None of these., type: integer}
        items: {description: The certificates., type: array, items: {$ref: "#/components/schemas/CertificateItem"}}

    PluginItem:
      description: One Wasm plugin, on the proxies that pass the filters.
      type: object
      properties:
        name: {description: "The plugin's name, else its filter's.", type: string}
        <<: *counts
        states: {description: "Its proxies, by state.", $ref: "#/components/schemas/PluginStateCounts"}
        variantCount: {description: How many different modules they are configured with. All inline code counts as one., type: integer}
        worst:
          description: On the proxy where its state is worst.
          type: object
          properties:
            <<: *holding
            state: {description: Its state there., $ref: "#/components/schemas/PluginState"}
            kind: {description: "`other` is an access logger, a stats sink or a service.", type: string, enum: [http-filter, network-filter, other]}
            source: {description: Where its module comes from., type: string, enum: [remote, file, inline]}
            location: {description: "The file's path, or the URL without credentials and query; null for inline code and a redacted URL.", type: [string, "null"]}
            sha256: {description: "Of a remote module, as configured; else null.", type: [string, "null"]}
            vmId: {description: Its `vm_id`., type: string}
            onFailure: {description: Its failure policy., <<: *onFailure}
            vms:
              description: VM instances on that proxy, of all plugins; null where Envoy does not show them.
              type: [object, "null"]
              properties:
                counted: {description: What `wasm.wasm_vm_count` says., type: integer}
                expected: {description: The fewest that there would be if all had loaded., type: integer}

    PluginPage:
      description: A page of Wasm plugins.
      type: object
      properties:
        <<: *page
        states: {description: "The `copies`, by state.", $ref: "#/components/schemas/PluginStateCounts"}
        items: {description: The plugins., type: array, items: {$ref: "#/components/schemas/PluginItem"}}
