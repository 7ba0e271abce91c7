paths:
  /api/v1/timeline:
    get:
      operationId: listWaves
      summary: History, with like transitions gathered into waves
      description: Newest first, by each wave's start. It reads the newest 50,000 transitions that match.
      parameters:
        - &proxy {name: proxy, in: query, description: Only the proxy with this id., schema: {type: string}, example: edge-1}
        - &resource {$ref: "#/components/parameters/resource"}
        - {name: type, in: query, description: Only this resource type. Not beside `resource`., schema: {$ref: "#/components/schemas/ResourceType"}}
        - {name: code, in: query, description: Only this finding code., schema: {$ref: "#/components/schemas/FindingCode"}}
        - {name: kind, in: query, description: Only this kind., schema: {$ref: "#/components/schemas/TransitionKind"}}
        - &since {name: since, in: query, description: "The earliest time, inclusive, or an age.", schema: {type: string}, example: 15m}
        - &until {name: until, in: query, description: "The latest time, exclusive, or an age.", schema: {type: string}, example: 5m}
        - {name: wave, in: query, description: "Lists the transitions of the wave with this id, each by itself.", schema: {type: integer, format: int64}, example: 1}
        - &limit {$ref: "#/components/parameters/limit"}
        - &cursor {$ref: "#/components/parameters/cursor"}
      responses:
        "200": {description: One page., content: {application/json: {schema: {$ref: "#/components/schemas/WavePage"}}}}
        <<: &refusals
          "400": {$ref: "#/components/responses/BadRequest"}
          "401": {$ref: "#/components/responses/Unauthorized"}
          default: {$ref: "#/components/responses/Refused"}

  /api/v1/series:
    get:
      operationId: getSeries
      summary: Proxies by verdict, state or contents over time, with the gaps
      description: Without `since`, the range is an hour, or all of a younger history.
      parameters:
        - *proxy
        - *resource
        - {name: by, in: query, description: "What is counted of `resource`. Endpoints have only states.", schema: {type: string, enum: [state, contents], default: state}}
        - *since
        - *until
      responses:
        "200": {description: About 120 steps., content: {application/json: {schema: {$ref: "#/components/schemas/Series"}}}}
        <<: *refusals

  /api/v1/rollouts/{type}/{name}:
    get:
      operationId: getRollout
      summary: What is intended, accepted and in effect of one resource, without contents
      parameters:
        - &type {name: type, in: path, required: true, description: The resource's type., schema: {$ref: "#/components/schemas/ResourceType"}, example: cluster}
        - &name {name: name, in: path, required: true, description: "The resource's name, percent-encoded.", schema: {type: string}, example: shop}
        - {name: state, in: query, description: Lists only those in one of these states., explode: false, schema: {type: array, items: {$ref: "#/components/schemas/ResourceState"}}}
        - {name: digest, in: query, description: Lists only those whose live contents have this digest., schema: {type: string}}
        - {name: q, in: query, description: "Lists only those with this text in the id, in any letter case.", schema: {type: string}, example: edge}
        - *limit
        - *cursor
      responses:
        "200": {description: Counts and one page of its holders., content: {application/json: {schema: {$ref: "#/components/schemas/Rollout"}}}}
        "404": &notFound {$ref: "#/components/responses/NotFound"}
        <<: *refusals

  /api/v1/diffs/{type}/{name}:
    get:
      operationId: getDiff
      summary: One proxy's live contents beside others, as lines
      parameters:
        - *type
        - *name
        - {name: proxy, in: query, description: Whose. By default a proxy in the worst state., schema: {type: string}, example: edge-1}
        - {name: against, in: query, description: "The base. By default the intended contents if they differ or no last good ones are kept.", schema: &against {type: string, enum: [intended, last-good, commonest]}}
      responses:
        "200": {description: Both sides., content: {application/json: {schema: {$ref: "#/components/schemas/Diff"}}}}
        "404": *notFound
        <<: *refusals

components:
  schemas:
    Wave:
      description: Like transitions that followed each other closely.
      type: object
      properties:
        id: {description: That of its first transition., type: integer, format: int64}
        firstAt: {description: When it began., type: string, format: date-time}
        lastAt: {description: When it ended., type: string, format: date-time}
        count: {description: How many transitions it has., type: integer}
        proxyCount: {description: On how many proxies., type: integer}
        resourceCount: {description: Of how many subjects., type: integer}
        proxies: {description: The first 3 ids., type: array, items: {type: string}}
        first: {description: Its first transition; null if this version cannot read it., oneOf: [{$ref: "#/components/schemas/HistoryEntry"}, {type: "null"}]}
    WavePage:
      description: A page of waves.
      type: object
      properties:
        items: {description: The waves., type: array, items: {$ref: "#/components/schemas/Wave"}}
        cutAt: {description: Transitions up to this time were too many to read; null if all were read., type: [string, "null"], format: date-time}
        <<: &page
          total: {description: "How many items match, on all pages.", type: integer, format: int64}
          next: {description: The `cursor` of the next page; null on the last., type: [string, "null"]}
    Series:
      description: How many proxies had each word in each step.
      type: object
      properties:
        since: {description: The start of the first step., type: string, format: date-time}
        until: {description: "The end of the last step, which may be shorter.", type: string, format: date-time}
        stepMillis: {description: The length of a step., type: integer, format: int64}
        lines:
          description: One for each word that occurs.
          type: array
          items:
            type: object
            properties:
              word: {description: "A verdict, state or digest; or `unknown`, `earlier` (contents whose digest was not recorded) or `other`.", type: string}
              counts: {description: Proxies in each step; 0 within a gap., type: array, items: {type: integer}}
        gaps:
          description: "The times of which history tells nothing, or not all."
          type: array
          items:
            type: object
            properties:
              from: {description: Its start., type: string, format: date-time}
              to: {description: Its end., type: string, format: date-time}
              reason: {description: Why., type: string, enum: [unrecorded, expired, not-running, dropped, too-many]}
    Holder:
      description: Where one resource stands on one proxy.
      type: object
      properties:
        proxy: {description: The proxy's id., type: string}
        state: {description: Whether it is in effect., $ref: "#/components/schemas/ResourceState"}
        serving: {description: Whether some version of it is in use., type: boolean}
        reason: {description: Why it is in that state., type: string}
        intendedVersion: {description: Null where no intent is known; empty where it has no version., type: [string, "null"]}
        version: {description: Null without live contents; empty where they have no version., type: [string, "null"]}
        digest: {description: Of the live contents., type: [string, "null"]}
        since: {description: When it entered that state., type: string, format: date-time}
    VersionCounts:
      description: Proxies by version.
      type: object
      properties:
        proxyCount: {description: How many have any., type: integer}
        versions:
          description: The 8 commonest.
          type: array
          items:
            type: object
            properties:
              version: {description: Empty where none is given., type: string}
              proxyCount: {description: How many have it., type: integer}
    Rollout:
      description: One resource across the fleet. Filters narrow only the list.
      type: object
      properties:
        <<: *page
        type: {description: Its type., $ref: "#/components/schemas/ResourceType"}
        name: {description: Its name., type: string}
        proxyCount: {description: How many proxies have it or refer to it., type: integer}
        intended: {description: What the control plane means them to have., $ref: "#/components/schemas/VersionCounts"}
        accepted: {description: "What they hold, unless they refused the newest.", $ref: "#/components/schemas/VersionCounts"}
        states: &states {description: Those proxies by state., $ref: "#/components/schemas/StateCounts"}
        variantCount: {description: How many different live contents there are., type: integer}
        variants:
          description: The 8 commonest live contents.
          type: array
          items:
            type: object
            properties:
              digest: {description: Of these contents., type: string}
              proxyCount: {description: How many proxies have them., type: integer}
              proxy: {description: One of them in the worst state., type: string}
              states: *states
        items: {description: "The holders, worst state first.", type: array, items: {$ref: "#/components/schemas/Holder"}}
    Diff:
      description: Two redacted contents as lines. Of long ones, what both have is left out.
      type: object
      properties:
        holder: {description: The resource on that proxy., $ref: "#/components/schemas/Holder"}
        against: {description: What the base is., <<: *against}
        likeness: {description: "`same`, `incomparable` or `different`; null without a base.", type: [string, "null"]}
        baseDigest: {description: Null for intended contents., type: [string, "null"]}
        baseVersion: {description: The base's version., type: [string, "null"]}
        replacedAt: {description: When last good contents were seen to be replaced., type: [string, "null"], format: date-time}
        base: {description: Intended contents are spelled as the live ones wherever they count as the same., type: array, items: {type: string}}
        live: {description: Empty without live contents., type: array, items: {type: string}}
        cut: {description: Whether a side ends early., type: boolean}
