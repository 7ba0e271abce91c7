paths:
  /api/v1/alerts:
    get:
      operationId: listAlerts
      summary: The alerts that have not resolved
      description: Those that fire come first, then the worst.
      parameters:
        - {name: state, in: query, description: Only these states., explode: false, schema: {type: array, items: {$ref: "#/components/schemas/AlertState"}}}
        - {name: severity, in: query, description: Only these severities., explode: false, schema: {type: array, items: {$ref: "#/components/schemas/Severity"}}}
        - {name: code, in: query, description: "Only these finding codes, `proxies-unknown` or `source-failing`.", explode: false, schema: {type: array, items: {type: string}}, example: [config-rejected, proxies-unknown]}
        - {$ref: "#/components/parameters/resource"}
        - {name: receiver, in: query, description: Only those routed to this receiver., schema: {type: string}, example: ops}
        - {name: q, in: query, description: "Only those with this text in the title or message, in any letter case.", schema: {type: string}, example: shop}
        - &limit {$ref: "#/components/parameters/limit"}
        - &cursor {$ref: "#/components/parameters/cursor"}
      responses:
        "200": {description: One page., content: {application/json: {schema: {$ref: "#/components/schemas/AlertPage"}}}}
        <<: &refusals
          "400": {$ref: "#/components/responses/BadRequest"}
          "401": {$ref: "#/components/responses/Unauthorized"}
          default: {$ref: "#/components/responses/Refused"}

  /api/v1/receivers:
    get:
      operationId: listReceivers
      summary: How deliveries to each receiver go
      description: Those that fail come first. No URL or key is shown.
      parameters: [*limit, *cursor]
      responses:
        "200": {description: One page., content: {application/json: {schema: {$ref: "#/components/schemas/ReceiverPage"}}}}
        <<: *refusals

  /api/v1/silences:
    get:
      operationId: listSilences
      summary: Silences, active ones first
      description: One that has ended is kept as long as history is.
      parameters:
        - {name: state, in: query, description: Only these states., explode: false, schema: {type: array, items: {$ref: "#/components/schemas/SilenceState"}}}
        - *limit
        - *cursor
      responses:
        "200": {description: One page., content: {application/json: {schema: {$ref: "#/components/schemas/SilencePage"}}}}
        <<: *refusals
    post:
      operationId: addSilence
      summary: Keeps matching findings from notifying for a while
      description: It needs the role `silence`, changes no verdict and opens no gate. A request from a page of another origin gets 403.
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/SilenceBody"}}}}
      responses:
        "201": {description: It is stored., content: &silence {application/json: {schema: {$ref: "#/components/schemas/Silence"}}}}
        "409": {description: 1000 silences have not ended., content: &problem {application/problem+json: {schema: {$ref: "#/components/schemas/ProblemDetails"}}}}
        "415": {description: The content type is not `application/json`., content: *problem}
        <<: *refusals

  /api/v1/silences/{id}:
    delete:
      operationId: endSilence
      summary: Ends a silence now
      description: Ending one twice is no error. A request from a page of another origin gets 403.
      parameters:
        - {name: id, in: path, required: true, description: The silence's id., schema: {type: string}}
      responses:
        "200": {description: It has ended., content: *silence}
        "404": {description: No silence has this id., content: *problem}
        <<: *refusals

  /-/reload:
    post:
      operationId: reloadConfig
      summary: Reads the config file again, as SIGHUP does
      description: It needs the role `admin`. It answers 403 unless the config sets `reload.http`, and to a page of another origin.
      responses:
        "200": {description: The new config is in use., content: {application/json: {schema: {$ref: "#/components/schemas/ReloadStatus"}}}}
        "422": {description: "The file is wrong, and the old config stays in use.", content: *problem}
        <<: *refusals

components:
  schemas:
    AlertState:
      description: >-
        The first that applies. `pending` has not lasted long enough to fire, `resolving` is gone but
        not yet for the quiet period, and `held` is explained by a control-plane outage.
      type: string
      enum: [pending, resolving, silenced, held, firing]
    SilenceState: {description: Where a silence is in time., type: string, enum: [active, scheduled, ended]}
    Alert:
      description: One problem across the fleet.
      type: object
      properties:
        id: {description: "The same for the same code, resource and labels.", type: string}
        state: {description: Where it is in its life., $ref: "#/components/schemas/AlertState"}
        title: {description: One line on what and where., type: string}
        code: {description: "A finding code, `proxies-unknown` or `source-failing`.", type: string}
        severity: {description: The worst on any proxy., $ref: "#/components/schemas/Severity"}
        resource: {description: What is at fault., $ref: "#/components/schemas/ResourceKey"}
        labels: {description: The values of the labels in `alerts.splitBy`., type: object, additionalProperties: {type: string}}
        message: {description: "What broke, and what traffic gets.", type: string}
        fix: {description: What to do., type: string}
        affected: {description: How many proxies have it., type: integer}
        total: {description: Of how many with these labels., type: integer}
        proxies: {description: The ids of the first ten that have it., type: array, items: {type: string}}
        startsAt: {description: When it began., type: string, format: date-time}
        flapping: {description: "Whether it came back soon after resolving, and so resolves more slowly.", type: boolean}
        silencedBy: {description: The ids of the silences that cover it., type: array, items: {type: string}}
        receivers: {description: The names of those that it is routed to., type: array, items: {type: string}}
    AlertPage:
      description: A page of alerts.
      type: object
      properties:
        items: {description: The alerts., type: array, items: {$ref: "#/components/schemas/Alert"}}
        states:
          description: All alerts by state, whatever the filters.
          type: object
          properties:
            pending: {description: Not firing yet., type: integer}
            resolving: {description: About to resolve., type: integer}
            silenced: {description: Covered by silences., type: integer}
            held: {description: Explained by a control-plane outage., type: integer}
            firing: {description: The rest., type: integer}
        <<: &page
          total: {description: "How many items match, on all pages.", type: integer, format: int64}
          next: {description: The `cursor` of the next page; null on the last., type: [string, "null"]}
    Receiver:
      description: How deliveries to one receiver go. Counts are since Afterack started.
      type: object
      properties:
        name: {description: As in the config., type: string}
        kind: {description: "`alertmanager`, `slack`, `pagerduty` or `webhook`; null if it has left the config.", type: [string, "null"]}
        ok: {description: False if the latest attempt failed., type: boolean}
        pending: {description: The messages that wait., type: integer}
        oldestPendingAt: {description: Since when the oldest has waited., type: [string, "null"], format: date-time}
        lastError: {description: Why the latest attempt failed; null if it did not., type: [string, "null"]}
        lastSuccessAt: {description: The latest delivery., type: [string, "null"], format: date-time}
        nextAttemptAt: {description: When the back-off ends., type: [string, "null"], format: date-time}
        delivered: {description: Messages that it accepted., type: integer, format: int64}
        failed: {description: Attempts that did not deliver., type: integer, format: int64}
        refused: {description: "Messages given up, because it will never accept them.", type: integer, format: int64}
        lastRefusal: {description: Its answer to the latest of those., type: [string, "null"]}
    ReceiverPage:
      description: A page of receivers.
      type: object
      properties:
        items: {description: The receivers., type: array, items: {$ref: "#/components/schemas/Receiver"}}
        <<: *page
    Silence:
      description: Keeps matching findings from notifying. An alert is silenced while all of its findings are.
      type: object
      properties:
        id: {description: Chosen by Afterack., type: string}
        state: {description: Where it is in time., $ref: "#/components/schemas/SilenceState"}
        match:
          description: Every part must hold.
          type: object
          properties: &match
            severity: {description: Any of these; empty for all., type: array, items: {$ref: "#/components/schemas/Severity"}}
            code: {description: "Any of these finding codes, `proxies-unknown` or `source-failing`; empty for all.", type: array, items: {type: string}}
            resource: {description: "TYPE/NAME, in which `*` stands for any text.", type: string}
            selector: {description: "`k=v,k!=v` over the proxy's labels; null for all.", type: [string, "null"]}
        reason: &reason {description: "Why, for whoever is on call.", type: string, maxLength: 1000}
        createdBy: &author {description: "The signed-in user, else the name given, with a named token's after it; may be empty.", type: string, maxLength: 1000}
        startsAt: {description: When it starts., type: string, format: date-time}
        endsAt: {description: When it ends., type: string, format: date-time}
        alerts: {description: How many alerts it covered at the latest evaluation., type: integer}
    SilenceBody:
      description: A new silence. It needs `duration` or `endsAt`, and ends within 366 days. An unknown field is refused.
      type: object
      required: [match, reason]
      properties:
        match: {description: At least one part. The resource `*` silences everything., type: object, required: [], properties: *match}
        reason: *reason
        createdBy: *author
        startsAt: {description: When it starts; now if absent or past., type: string, format: date-time}
        endsAt: {description: When it ends., type: string, format: date-time}
        duration: {description: "How long it lasts, such as `2h`.", type: string}
    SilencePage:
      description: A page of silences.
      type: object
      properties:
        items: {description: The silences., type: array, items: {$ref: "#/components/schemas/Silence"}}
        <<: *page
    ReloadStatus:
      description: How the service stands to its config file.
      type: object
      properties:
        loadedAt: {description: When the config in use was read., type: string, format: date-time}
        error: {description: Why the latest reload was refused; null if it was not., type: [string, "null"]}
        restartNeeded: {description: "The keys that have changed in the file, and apply only at a start.", type: array, items: {type: string}}
    Summary:
      properties:
        alertsFiring: {description: "Alerts that fire, in the whole fleet.", type: integer}
        receiversFailing: {description: Receivers whose latest attempt failed., type: integer}
        config: {description: How the latest reload went., $ref: "#/components/schemas/ReloadStatus"}
