# A path's parameters hold for its GET and its POST.
paths:
  /gates/traffic:
    summary: Can I shift traffic to these proxies?
    description: >-
      Passes for a proxy that is live, has fresh evidence and no error, and on which nothing in use
      waits for something absent.
    parameters:
      - {name: resource, in: query, description: "Only these, as TYPE/NAME, and what they need count. They must be effective, and clusters need a healthy endpoint.", schema: &texts {type: array, items: {type: string}}, example: [cluster/shop]}
      - {name: baseline, in: query, description: Discounts the problems that proxies with these labels have too., schema: {type: string}, example: track=stable}
      - &proxy {name: proxy, in: query, description: "Asks only this proxy, by id, admin address or `node@address`.", schema: {type: string}, example: edge-1}
      - &selector {$ref: "#/components/parameters/selector"}
      - &min {name: min, in: query, description: The share of the proxies that must pass., schema: {type: string, default: 100%}, example: 95%}
      - &expect {name: expect, in: query, description: The fewest proxies that must match., schema: {type: integer, minimum: 1, default: 1}, example: 3}
      - &wait {name: wait, in: query, description: "Holds the request until it passes, for at most 10m, and counts only reads begun after it arrived.", schema: {type: string}, example: 30s}
      - &maxAge {name: maxAge, in: query, description: Counts only reads begun at most this long before the request arrived., schema: {type: string}, example: 10s}
      - &failFast {name: failFast, in: query, description: Also answers a held request as soon as its status is `fail`., schema: {type: boolean, default: false}}
      - &always200 {name: always200, in: query, description: "Answers 200 whatever the result, for tools that read the body.", schema: {type: boolean, default: false}}
      - &failStatus {name: failStatus, in: query, description: The HTTP status of an answer that does not pass., schema: {type: integer, enum: [412, 503], default: 503}}
      - &failures {name: failures, in: query, description: "Lists only this many of the proxies that do not pass, the worst. Without it, all.", schema: {type: integer, minimum: 0}, example: 50}
    get: &get
      operationId: getTrafficGate
      responses:
        "200": {description: "It passes, or `always200` is set.", content: &answer {application/json: {schema: {$ref: "#/components/schemas/GateAnswer"}}}}
        "503": {description: It does not pass., content: *answer}
        "412": {description: "It does not pass, and `failStatus` is 412.", content: *answer}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "429": {$ref: "#/components/responses/TooMany"}
        default: {$ref: "#/components/responses/Refused"}
    post: &post
      <<: *get
      operationId: postTrafficGate
      requestBody:
        description: At most 64 KiB. Any parameter may be given here instead of in the URL.
        content: {application/json: {schema: {$ref: "#/components/schemas/GateBody"}}}

  /gates/effective:
    summary: Is my change in force?
    description: >-
      Passes when the wanted contents are in effect with what they need, and no old connection can
      bypass them. `resource` is needed, and one or more of `contains`, `absent`, `version`,
      `digest`, `changedSince` and `intended`.
    parameters:
      - {name: resource, in: query, description: "The resource, as TYPE/NAME.", schema: {type: string}, example: listener/web}
      - {name: contains, in: query, description: Texts that its redacted live JSON must hold., schema: *texts, example: [deny-admin]}
      - {name: absent, in: query, description: Texts that its redacted live JSON must not hold., schema: *texts, example: [allow-all]}
      - {name: version, in: query, description: The version whose contents must be live., schema: {type: string}, example: "42"}
      - {name: digest, in: query, description: The digest of the contents that must be live., schema: {type: string}}
      - {name: changedSince, in: query, description: "Its contents must have changed at or after this time, in ISO 8601 or as seconds since 1970.", schema: {type: string}, example: "2026-01-31T09:00:00Z"}
      - {name: intended, in: query, description: Its contents must be those that the control plane intends., schema: {type: boolean, default: false}}
      - {name: drained, in: query, description: "With false, old connections that can bypass the contents do not count.", schema: {type: boolean, default: true}}
      - *proxy
      - *selector
      - *min
      - *expect
      - *wait
      - *maxAge
      - *failFast
      - *always200
      - *failStatus
      - *failures
    get: {<<: *get, operationId: getEffectiveGate}
    post: {<<: *post, operationId: postEffectiveGate}

  /gates/certificate:
    summary: Is my key rotated?
    description: >-
      Passes when new connections get the certificate. `secret` is needed, and `serial` or `sha256`.
    parameters:
      - {name: secret, in: query, description: The secret's name., schema: {type: string}, example: shop-cert}
      - {name: serial, in: query, description: "The certificate's serial number in hex, as openssl and browsers print it.", schema: {type: string}, example: "0A:1B:2C"}
      - {name: sha256, in: query, description: The certificate's SHA-256 fingerprint in hex., schema: {type: string}}
      - {name: serverName, in: query, description: Asks only about clients that send this name., schema: {type: string}, example: shop.example.com}
      - *proxy
      - *selector
      - *min
      - *expect
      - *wait
      - *maxAge
      - *failFast
      - *always200
      - *failStatus
      - *failures
    get: {<<: *get, operationId: getCertificateGate}
    post: {<<: *post, operationId: postCertificateGate}

  /gates/readiness:
    summary: A Kubernetes readiness probe for one proxy
    description: >-
      Passes once Envoy is live and its listeners have all that they refer to, and then until that
      Envoy drains, refuses connections or is replaced. Where a token is set and not sent, the answer
      says only `pass` or `fail`, and `wait` is a 401.
    parameters:
      - {name: resource, in: query, description: "Only these listeners count, each as listener/NAME.", schema: *texts, example: [listener/web]}
      - {name: giveUpAfter, in: query, description: Passes a live Envoy of this age anyway., schema: {type: string}, example: 2m}
      - *proxy
      - *selector
      - *min
      - *expect
      - *wait
      - *failFast
      - *always200
      - *failStatus
      - *failures
    get: {<<: *get, operationId: getReadinessGate}
    post: {<<: *post, operationId: postReadinessGate}

components:
  schemas:
    GateStatus: {description: "Yes, not yet, broken, or cannot tell.", type: string, enum: [pass, pending, fail, unknown]}

    GateAnswer:
      description: A gate's answer.
      type: object
      properties:
        pass: {description: Whether the gate passes., type: boolean}
        status: {description: Tells "not yet" from "broken"., $ref: "#/components/schemas/GateStatus"}
        reason: {description: The answer in a sentence., type: string}
        passed: {description: How many proxies pass., type: integer}
        total: {description: How many proxies were asked., type: integer}
        failures:
          description: The proxies that do not pass.
          type: array
          items:
            type: object
            properties:
              proxy: {description: Its id., type: string}
              status: {description: Its own status., $ref: "#/components/schemas/GateStatus"}
              reason: {description: Why it does not pass., type: string}
        evidenceAt: {description: The oldest evidence that was used., type: [string, "null"], format: date-time}
        passesAt: {description: "When the gate will open by itself, where that is known.", type: [string, "null"], format: date-time}

    GateBody:
      description: A gate's parameters, in the shape of Flagger's webhook.
      type: object
      required: []
      properties:
        metadata:
          description: The parameters, by name. A list stands for a repeated one.
          type: object
          additionalProperties: {type: [string, boolean, integer, array], items: {type: [string, boolean, integer]}}
        name: {description: Sent by Flagger and ignored., type: string}
        namespace: {description: "Sent by Flagger. With `phase`, it makes `always200` a 400.", type: string}
        phase: {description: Sent by Flagger; see `namespace`., type: string}
        checksum: {description: Sent by Flagger and ignored., type: string}
