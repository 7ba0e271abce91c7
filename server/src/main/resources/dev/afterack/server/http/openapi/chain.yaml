paths:
  /api/v1/proxies/{id}/chain:
    get:
      operationId: getProxyChain
      summary: The paths through one proxy that matter, with what is broken
      description: Up to 20 parts are all given. Beyond that, at most 9 of each kind are, and the rest are counted in folds.
      parameters:
        - &id {name: id, in: path, required: true, description: "The proxy's id, percent-encoded.", schema: {type: string}, example: edge-1}
        - {name: focus, in: query, description: "A node whose paths are given: `TYPE/NAME`, or the id of a filter chain or Wasm plugin.", schema: {type: string}, example: cluster/shop}
      responses:
        "200": {description: The chain., content: {application/json: {schema: {$ref: "#/components/schemas/Chain"}}}}
        <<: &refusals
          "400": {$ref: "#/components/responses/BadRequest"}
          "401": {$ref: "#/components/responses/Unauthorized"}
          "404": {$ref: "#/components/responses/NotFound"}
          default: {$ref: "#/components/responses/Refused"}

  /api/v1/proxies/{id}:
    parameters:
      - {name: findings, in: query, description: "Gives only this many findings, the worst. Without it, all.", schema: {type: integer, minimum: 0}, example: 0}

  /api/v1/proxies/{id}/findings:
    get:
      operationId: listProxyFindings
      summary: One proxy's findings, worst first
      parameters:
        - *id
        - {name: code, in: query, description: Any of these codes., explode: false, schema: {type: array, items: {$ref: "#/components/schemas/FindingCode"}}}
        - {name: resource, in: query, description: "The subject: `TYPE/NAME`, or `proxy`.", schema: {type: string}, example: cluster/shop}
        - {name: limit, in: query, description: "The most to give, up to 1,000.", schema: {type: integer, minimum: 1, default: 100}, example: 10}
        - {name: cursor, in: query, description: The `next` of the page before., schema: {type: string}}
      responses:
        "200": {description: One page., content: {application/json: {schema: {$ref: "#/components/schemas/FindingPage"}}}}
        <<: *refusals

components:
  schemas:
    FindingPage:
      description: A page of one proxy's findings.
      type: object
      properties:
        items:
          description: This page.
          type: array
          items:
            type: object
            properties:
              finding: {description: "The finding, with the first 50 of `related` and of `impact`.", $ref: "#/components/schemas/Finding"}
              relatedTotal: {description: How many resources are related., type: integer}
              impactTotal: {description: How many depend on its subject., type: integer}
        total: {description: How many match., type: integer}
        next: {description: The cursor of the next page; null on the last., type: [string, "null"]}

    ChainKind:
      description: A resource type, `filters` for one filter chain, or `wasm` for one plugin.
      type: string
      enum: [listener, filters, extension, wasm, scoped-route, route, virtual-host, cluster, endpoints, secret, runtime]

    Chain:
      description: A bounded picture of one proxy's references.
      type: object
      properties:
        focus: {description: "The focused node's id; null if none was asked for, or the proxy has no such.", type: [string, "null"]}
        intended: {description: "Whether this is the control plane's config, because the proxy's own was not read.", type: boolean}
        nodes:
          description: The parts that were picked, by kind and id.
          type: array
          items:
            type: object
            properties:
              id: {description: "For a resource, `TYPE/NAME`.", type: string}
              kind: &kind {description: What it stands for., $ref: "#/components/schemas/ChainKind"}
              name: {description: "Its name; for a filter chain without one, what it matches.", type: string}
              detail: {description: "A few words, such as its address or its filters; may be empty.", type: string}
              state: {description: "A resource's state; null for a part of a resource, and for what is only referred to.", type: [string, "null"], enum: [rejected, failed, missing, stale, pending, unverified, effective, null]}
              fault: &fault {description: How bad its worst fault is; null if none is known., type: [string, "null"], enum: [error, warning, null]}
              code: {description: The code of the worst finding that blames it., type: [string, "null"]}
              reason: {description: "That finding's message, or else the reason for its state; may be empty.", type: string}
              resource: {description: "Itself, or the resource that it lies in.", $ref: "#/components/schemas/ResourceKey"}
        folds:
          description: What was left out, by kind.
          type: array
          items:
            type: object
            properties:
              id: {description: "`more/KIND`.", type: string}
              kind: *kind
              count: {description: How many parts it holds., type: integer}
              faults: {description: How many of those have a fault., type: integer}
              fault: *fault
        links:
          description: The references between nodes and folds.
          type: array
          items:
            type: object
            properties:
              from: {description: The referrer's id., type: string}
              to: {description: The target's id., type: string}
              use: {description: "`calls` is for a service, mirror or source; `awaits` for what only a warming version names; `optional` for what is idle or fetched on demand.", type: string, enum: [needs, calls, awaits, optional]}
              fault: *fault
