# The files of this directory are merged, and served as /api/v1/openapi.json.
openapi: 3.1.0
info:
  title: Afterack
  summary: Tells whether the config that Envoy ACKed is really in effect.
  description: >-
    Every GET also takes HEAD. An unknown parameter of an API route or a gate is a 400. A field
    without a value is null, never left out. Later versions may add fields and words, and remove none.
  license: {name: Apache-2.0, identifier: Apache-2.0}
servers: [{url: /}]
security: [{token: []}, {}]

paths:
  /api/v1/summary:
    get:
      operationId: getSummary
      summary: Counts for the fleet
      parameters:
        - &selector {$ref: "#/components/parameters/selector"}
      responses:
        "200": {description: The counts., content: {application/json: {schema: {$ref: "#/components/schemas/Summary"}}}}
        <<: &refusals
          "400": {$ref: "#/components/responses/BadRequest"}
          "401": {$ref: "#/components/responses/Unauthorized"}
          default: &refused {$ref: "#/components/responses/Refused"}

  /api/v1/problems:
    get:
      operationId: listProblems
      summary: Findings, grouped across proxies
      description: Sorted by severity, then by how many proxies have them.
      parameters:
        - {name: severity, in: query, description: Any of these severities., explode: false, schema: {type: array, items: {$ref: "#/components/schemas/Severity"}}}
        - &codes {name: code, in: query, description: Any of these finding codes., explode: false, schema: {type: array, items: {$ref: "#/components/schemas/FindingCode"}}}
        - &resource {$ref: "#/components/parameters/resource"}
        - &proxy {name: proxy, in: query, description: Only those of the proxy with this id., schema: {type: string}, example: edge-1}
        - *selector
        - {name: q, in: query, description: "Text in the code, resource or message, in any letter case.", schema: {type: string}, example: shop}
        - &limit {$ref: "#/components/parameters/limit"}
        - &cursor {$ref: "#/components/parameters/cursor"}
      responses:
        "200": {description: One page., content: {application/json: {schema: {$ref: "#/components/schemas/ProblemPage"}}}}
        <<: *refusals

  /api/v1/proxies:
    get:
      operationId: listProxies
      summary: Verdicts and findings
      parameters:
        - {name: verdict, in: query, description: Any of these verdicts., explode: false, schema: {type: array, items: {$ref: "#/components/schemas/Verdict"}}}
        - {name: sync, in: query, description: Any of these sync words., explode: false, schema: {type: array, items: {$ref: "#/components/schemas/Sync"}}}
        - *selector
        - *codes
        - {name: resource, in: query, description: "Proxies that have or refer to this TYPE/NAME. Beside `code`, it is the finding's subject.", schema: {type: string}, example: cluster/shop}
        - {name: q, in: query, description: "Text in the id, address or labels, in any letter case.", schema: {type: string}, example: edge}
        - {name: sort, in: query, description: "By id, or worst first.", schema: {type: string, enum: [id, verdict], default: id}}
        - {name: findings, in: query, description: "Gives only this many findings of each, the worst. Without it, all.", schema: {type: integer, minimum: 0}, example: 0}
        - *limit
        - *cursor
      responses:
        "200": {description: One page., content: {application/json: {schema: {$ref: "#/components/schemas/ProxyPage"}}}}
        <<: *refusals

  /api/v1/proxies/{id}:
    get:
      operationId: getProxy
      summary: One proxy
      parameters:
        - &id {name: id, in: path, required: true, description: "The proxy's id, percent-encoded.", schema: {type: string}, example: edge-1}
      responses:
        "200": {description: The proxy., content: {application/json: {schema: {$ref: "#/components/schemas/Proxy"}}}}
        "404": &notFound {$ref: "#/components/responses/NotFound"}
        <<: *refusals

  /api/v1/proxies/{id}/resources:
    get:
      operationId: listProxyResources
      summary: One proxy's resources
      description: Sorted by state, worst first, then by type and name.
      parameters:
        - *id
        - &types {name: type, in: query, description: Any of these types., explode: false, schema: {type: array, items: {$ref: "#/components/schemas/ResourceType"}}}
        - &states {name: state, in: query, description: Lists only those in one of these states., explode: false, schema: {type: array, items: {$ref: "#/components/schemas/ResourceState"}}}
        - &named {name: q, in: query, description: "Text in the name, in any letter case.", schema: {type: string}, example: shop}
        - {name: references, in: query, description: "Gives only this many references of each. Without it, all.", schema: {type: integer, minimum: 0}, example: 0}
        - *limit
        - *cursor
      responses:
        "200": {description: One page., content: {application/json: {schema: {$ref: "#/components/schemas/ResourcePage"}}}}
        "404": *notFound
        <<: *refusals

  /api/v1/proxies/{id}/resources/{type}/{name}:
    get:
      operationId: getProxyResource
      summary: One resource on one proxy, with its contents
      parameters:
        - *id
        - &type {name: type, in: path, required: true, description: The resource's type., schema: {$ref: "#/components/schemas/ResourceType"}, example: cluster}
        - &name {name: name, in: path, required: true, description: "The resource's name, percent-encoded.", schema: {type: string}, example: shop}
      responses:
        "200": {description: The resource., content: {application/json: {schema: {$ref: "#/components/schemas/ResourceWithContents"}}}}
        "404": *notFound
        <<: *refusals

  /api/v1/resources:
    get:
      operationId: listFleetResources
      summary: The names of the fleet's resources
      description: Sorted by their worst state, then by type and name.
      parameters:
        - *types
        - *named
        - *selector
        - *limit
        - *cursor
      responses:
        "200": {description: One page., content: {application/json: {schema: {$ref: "#/components/schemas/ResourceNamePage"}}}}
        <<: *refusals

  /api/v1/resources/{type}/{name}:
    get:
      operationId: getFleetResource
      summary: One resource across the fleet
      parameters:
        - *type
        - *name
        - *states
        - *selector
        - {name: digest, in: query, description: Lists only the proxies whose live contents have this digest., schema: {type: string}}
        - *limit
        - *cursor
      responses:
        "200": {description: Its variants and one page of its holders., content: {application/json: {schema: {$ref: "#/components/schemas/FleetResource"}}}}
        "404": *notFound
        <<: *refusals

  /api/v1/history:
    get:
      operationId: listHistory
      summary: Past transitions, newest first
      parameters:
        - *proxy
        - *resource
        - &oneType {name: type, in: query, description: Only this resource type. Not beside `resource`., schema: {$ref: "#/components/schemas/ResourceType"}}
        - &oneCode {name: code, in: query, description: Only this finding code., schema: {$ref: "#/components/schemas/FindingCode"}}
        - &oneKind {name: kind, in: query, description: Only this kind., schema: {$ref: "#/components/schemas/TransitionKind"}}
        - {name: since, in: query, description: "The earliest time, inclusive, or an age.", schema: {type: string}, example: 15m}
        - {name: until, in: query, description: "The latest time, exclusive, or an age.", schema: {type: string}, example: "2026-01-31T09:00:00Z"}
        - *limit
        - *cursor
      responses:
        "200": {description: One page., content: {application/json: {schema: {$ref: "#/components/schemas/HistoryPage"}}}}
        "503": {description: The store cannot be read., content: &problem {application/problem+json: {schema: {$ref: "#/components/schemas/ProblemDetails"}}}}
        <<: *refusals

  /api/v1/events:
    get:
      operationId: streamEvents
      summary: Transitions as they happen, oldest first
      description: >-
        An entry is sent once it is on disk and the API and the gates reflect it. A reader that
        resumes from its last id loses and repeats nothing, or is told of the gap.
      parameters:
        - *proxy
        - *resource
        - *oneType
        - *oneCode
        - *oneKind
        - {name: after, in: query, description: "Starts after this id; 0 replays all that is kept. Without it, the stream starts from now.", schema: &position {type: integer, format: int64, minimum: 0}, example: 0}
        - {name: Last-Event-ID, in: header, description: "As `after`, over which it wins.", schema: *position}
      responses:
        "200":
          description: >-
            Server-sent events, each with an `id`. `ready` comes first, and its id is the position
            that the stream starts from. A transition has no event name. `gap` says that entries are
            missing. A block with only an `id` moves the position past what the filters left out,
            and a comment is a heartbeat. `x-events` gives the schema of each event's `data`.
          content:
            text/event-stream:
              schema: {type: string}
              x-events:
                ready: {$ref: "#/components/schemas/ReadyEvent"}
                message: {$ref: "#/components/schemas/HistoryEntry"}
                gap: {$ref: "#/components/schemas/GapEvent"}
        "429": {$ref: "#/components/responses/TooMany"}
        <<: *refusals

  /api/v1/sources:
    get:
      operationId: listSources
      summary: How each source's last read went
      description: Those that are not `ok` come first.
      parameters:
        - {name: kind, in: query, description: Any of these kinds., explode: false, schema: {type: array, items: {$ref: "#/components/schemas/SourceKind"}}}
        - {name: ok, in: query, description: "Only those that were read, or only the others.", schema: {type: boolean}}
        - *limit
        - *cursor
      responses:
        "200": {description: One page., content: {application/json: {schema: {$ref: "#/components/schemas/SourcePage"}}}}
        <<: *refusals

  /api/v1/openapi.json:
    get:
      operationId: getOpenApi
      summary: This document
      responses:
        "200": {description: An OpenAPI 3.1 document., content: {application/json: {schema: {type: object}}}}
        <<: *refusals

  /metrics:
    get:
      operationId: getMetrics
      summary: Prometheus metrics
      responses:
        "200": {description: The Prometheus text format., content: &text {text/plain: {schema: {type: string}}}}
        "401": {$ref: "#/components/responses/Unauthorized"}
        default: *refused

  /-/healthy:
    get:
      operationId: getHealthy
      summary: Whether this service is still assessing
      security: []
      responses:
        "200": {description: It is., content: *text}
        "503": {description: Assessing has stalled for a minute., content: *problem}
        default: *refused

  /-/ready:
    get:
      operationId: getReady
      summary: Whether this service answers
      description: It waits for no target, and holds while the store is in trouble.
      security: []
      responses:
        "200": {description: It does., content: *text}
        default: *refused

  /:
    get:
      operationId: getDashboard
      summary: The dashboard
      security: []
      responses:
        "200": {description: Its page., content: {text/html: {schema: {type: string}}}}
        "304": {description: The page is as `If-None-Match` says.}
        default: *refused

components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: "Needed where `auth` lists tokens, unless a trusted proxy names the user or the gate is open."}
  parameters:
    selector: {name: selector, in: query, description: "Only proxies whose labels match each `k=v` and `k!=v`.", schema: {type: string}, example: "app=shop,track!=canary"}
    resource: {name: resource, in: query, description: "Only this TYPE/NAME. The proxy as a subject is `proxy/`.", schema: {type: string}, example: cluster/shop}
    limit: {name: limit, in: query, description: The most items on a page. Above 1000 it counts as 1000., schema: {type: integer, minimum: 1, default: 100}, example: 20}
    cursor: {name: cursor, in: query, description: The `next` of the page before., schema: {type: string}}
  responses:
    BadRequest: {description: A parameter or the body is unknown or malformed. `detail` names it., content: *problem}
    Unauthorized: {description: The token is absent or wrong., content: *problem}
    NotFound: {description: There is no such proxy or resource., content: *problem}
    TooMany:
      description: The limit of open streams or held requests is reached.
      headers: {Retry-After: {description: Seconds to wait., schema: {type: integer}}}
      content: *problem
    Refused:
      description: >-
        403 for a host name that is not allowed, a page of another site or a role that is too weak,
        405 for another method, 413, 414 or 431 for a request that is too large, and 500 or 503 for
        a fault or a stop of Afterack.
      content: *problem
