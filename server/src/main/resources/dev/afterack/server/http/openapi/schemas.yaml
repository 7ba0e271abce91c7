# Unless a schema has its own `required`, all of its properties are listed there when it is served.
components:
  schemas:
    Verdict: {description: "Whether a proxy's config works; the first of these that applies.", type: string, enum: [unknown, failing, warning, converging, ok]}
    Sync: {description: All that ACKs would tell., type: string, enum: [acked, nacked, pending, disconnected, unknown]}
    Severity: {description: How bad a finding is., type: string, enum: [error, warning, info]}
    ResourceState: {description: Whether a resource is in effect., type: string, enum: [rejected, failed, missing, stale, pending, unverified, effective]}
    ResourceType:
      description: An xDS resource type, or `proxy` for the proxy as a whole.
      type: string
      enum: [listener, route, cluster, endpoints, secret, extension, scoped-route, virtual-host, runtime, proxy]
    TransitionKind: {description: What changed. `gap` marks transitions that the store dropped., type: string, enum: [verdict, sync, finding, resource, restart, gap]}
    SourceKind: {description: What is read., type: string, enum: [admin, csds, istiod, kubernetes, targets-file]}
    # Its `enum` is filled in from the model.
    FindingCode: {description: The kind of a finding., type: string}

    ResourceKey:
      description: Names a resource.
      type: object
      properties: &key
        type: {description: Its type., $ref: "#/components/schemas/ResourceType"}
        name: {description: "Its name. For the type `proxy`, the proxy's id, or empty where no single proxy is meant.", type: string}

    StateCounts:
      description: A count for each state.
      type: object
      properties:
        rejected: {description: The newest version was refused., type: integer}
        failed: {description: Accepted and not working., type: integer}
        missing: {description: "Referenced or intended, and not there.", type: integer}
        stale: {description: Different from what is intended., type: integer}
        pending: {description: "Sent, warming or fetching.", type: integer}
        unverified: {description: "Accepted, and neither proved nor refuted.", type: integer}
        effective: {description: "In use, with proof.", type: integer}

    Summary:
      description: Counts for the selected proxies.
      type: object
      properties:
        proxies: {description: How many there are., type: integer}
        verdicts:
          description: Proxies, by verdict.
          type: object
          properties:
            unknown: {description: No evidence within three intervals., type: integer}
            failing: {description: With an error., type: integer}
            warning: {description: With a warning., type: integer}
            converging: {description: With something pending., type: integer}
            ok: {description: With none of these., type: integer}
        syncs:
          description: Proxies, by sync.
          type: object
          properties:
            acked: {description: Everything was accepted., type: integer}
            nacked: {description: Something was refused., type: integer}
            pending: {description: An answer is awaited., type: integer}
            disconnected: {description: Without a stream to the control plane., type: integer}
            unknown: {description: No source tells., type: integer}
        problems:
          description: Problems, by severity.
          type: object
          properties:
            error: {description: Errors., type: integer}
            warning: {description: Warnings., type: integer}
            info: {description: Notes and ignored findings., type: integer}
        ackedNotInEffect: {description: Proxies that have ACKed everything and have an error., type: integer}
        sourcesFailing: {description: "Sources whose last read failed, whatever the selector.", type: integer}
        evidenceAt: {description: The newest evidence of any proxy., type: [string, "null"], format: date-time}
        interval: {description: "How often sources are polled, such as `15s`.", type: string}
        version: {description: Afterack's version., type: string}
        storeError: {description: Why history is not being written; null while it is., type: [string, "null"]}

    Finding:
      description: One fault on one proxy.
      type: object
      properties:
        <<: &fault
          code: {description: Its kind., $ref: "#/components/schemas/FindingCode"}
          severity: {description: How bad it is., $ref: "#/components/schemas/Severity"}
          resource: {description: What is at fault., $ref: "#/components/schemas/ResourceKey"}
          message: {description: What is wrong and what traffic gets., type: string}
          fix: {description: What to do., type: string}
          docs: {description: "The path of its page, on this server and in the repository.", type: string}
          since: {description: When it began., type: string, format: date-time}
        related: {description: The other side of the fault., type: array, items: {$ref: "#/components/schemas/ResourceKey"}}
        impact: {description: What merely depends on it., type: array, items: {$ref: "#/components/schemas/ResourceKey"}}
        evidence:
          description: The redacted excerpts that it rests on.
          type: array
          items:
            type: object
            properties:
              source: {description: Where it was read., type: string}
              text: {description: What was read., type: string}
              at: {description: When it was read., type: string, format: date-time}

    Problem:
      description: One code and resource across all proxies that have it, in the words of the worst finding.
      type: object
      properties:
        <<: *fault
        proxyCount: {description: How many proxies have it., type: integer}
        proxyTotal: {description: How many proxies were selected., type: integer}
        proxies: {description: The first 20 ids., type: array, items: {type: string}}

    Proxy:
      description: One proxy, as last assessed.
      type: object
      properties:
        id: {description: "Its node id; its address until it is seen; `node@address` where targets share a node id.", type: string}
        labels: {description: "From discovery, and `cluster` from the node.", type: object, additionalProperties: {type: string}}
        sync: {description: All that ACKs would tell., $ref: "#/components/schemas/Sync"}
        verdict: {description: Whether its config works., $ref: "#/components/schemas/Verdict"}
        reason: {description: Why it has that verdict., type: string}
        visibility:
          description: The evidence that is lacking.
          type: array
          items:
            type: object
            properties:
              evidence: {description: What is lacking., type: string}
              effect: {description: What cannot be seen without it., type: string}
              fix: {description: How to turn it on., type: string}
        evidenceAt: {description: When the last good read began., type: [string, "null"], format: date-time}
        address: {description: Its admin address; null if only CSDS knows the proxy., type: [string, "null"]}
        envoyVersion: {description: Null until its admin API has told it., type: [string, "null"]}
        grpcLibrary: {description: "The library of a proxyless gRPC application, once it has answered; otherwise null.", type: [string, "null"]}
        resourceCounts: {description: "Its resources, by state.", $ref: "#/components/schemas/StateCounts"}
        findings: {description: "Worst first. While the verdict is `unknown`, the last known ones.", type: array, items: {$ref: "#/components/schemas/Finding"}}

    Resource:
      description: One resource on one proxy.
      type: object
      properties: &resource
        <<: *key
        state: {description: Whether it is in effect., $ref: "#/components/schemas/ResourceState"}
        serving: {description: "Whether some version of it, perhaps an older one, is in use.", type: boolean}
        reason: {description: Why it is in that state., type: string}
        version: {description: As Envoy reports it., type: [string, "null"]}
        intendedVersion: {description: As CSDS reports it. It can differ while the contents are the same., type: [string, "null"]}
        digest: {description: Of the live contents; null without any., type: [string, "null"]}
        since: {description: When it entered that state., type: string, format: date-time}
        references: {description: What it refers to., type: array, items: {$ref: "#/components/schemas/ResourceKey"}}

    ResourceWithContents:
      description: One resource on one proxy, with its redacted contents in Envoy's JSON.
      type: object
      properties:
        <<: *resource
        live: {description: What the proxy has., type: [object, "null"]}
        intended: {description: What the control plane means it to have., type: [object, "null"]}

    ResourceOnProxy:
      description: One resource, with the proxy that has it or refers to it.
      type: object
      properties:
        proxy: {description: The proxy's id., type: string}
        verdict: {description: The proxy's verdict., $ref: "#/components/schemas/Verdict"}
        <<: *resource

    HistoryEntry:
      description: One transition.
      type: object
      properties:
        id: {description: Grows with each entry and is not reused., type: integer, format: int64}
        at: {description: When it was seen., type: string, format: date-time}
        proxy: {description: The proxy's id; empty for a gap., type: string}
        kind: {description: What changed., $ref: "#/components/schemas/TransitionKind"}
        resource: {description: Its subject., $ref: "#/components/schemas/ResourceKey"}
        code: {description: For a finding only., oneOf: [{$ref: "#/components/schemas/FindingCode"}, {type: "null"}]}
        from: {description: "The verdict, sync, severity or state before; null if there was none.", type: [string, "null"]}
        to: {description: "The word after; null if a finding cleared, or a resource or proxy left.", type: [string, "null"]}
        message: {description: The change in a sentence., type: string}
        version: {description: The resource's version afterwards., type: [string, "null"]}
        digest: {description: Of the resource's live contents afterwards., type: [string, "null"]}

    ReadyEvent: {description: Opens an event stream., type: object, properties: {}}

    GapEvent:
      description: Entries are missing here. Read the state from the API again.
      type: object
      properties:
        reason: {description: "They are past the retention period, the store's buffer was full, or the id is not from this store.", type: string, enum: [expired, dropped, other-store]}
        message: {description: The same in a sentence., type: string}

    Source:
      description: Something that Afterack reads.
      type: object
      properties:
        kind: {description: What it is., $ref: "#/components/schemas/SourceKind"}
        address: {description: Its address or path., type: string}
        proxy: {description: "The proxy's id, for an admin API.", type: [string, "null"]}
        ok: {description: Whether its last read succeeded. False until the first has ended., type: boolean}
        error: {description: Why its last read failed., type: [string, "null"]}
        lastSuccessAt: {description: When it was last read., type: [string, "null"], format: date-time}

    ProblemPage:
      description: A page of problems.
      type: object
      properties:
        items: {description: The problems., type: array, items: {$ref: "#/components/schemas/Problem"}}
        <<: &page
          total: {description: "How many items match, on all pages.", type: integer, format: int64}
          next: {description: The `cursor` of the next page; null on the last., type: [string, "null"]}
    ProxyPage:
      description: A page of proxies.
      type: object
      properties:
        items: {description: The proxies., type: array, items: {$ref: "#/components/schemas/Proxy"}}
        <<: *page
    ResourcePage:
      description: A page of one proxy's resources.
      type: object
      properties:
        items: {description: The resources., type: array, items: {$ref: "#/components/schemas/Resource"}}
        <<: *page
    ResourceNamePage:
      description: A page of the fleet's resources.
      type: object
      properties:
        items:
          description: The resources.
          type: array
          items:
            type: object
            properties:
              type: {description: Its type., $ref: "#/components/schemas/ResourceType"}
              name: {description: Its name., type: string}
              state: {description: The worst on any proxy., $ref: "#/components/schemas/ResourceState"}
              proxyCount: {description: How many proxies have it or should., type: integer}
        <<: *page
    HistoryPage:
      description: A page of history.
      type: object
      properties:
        items: {description: The entries., type: array, items: {$ref: "#/components/schemas/HistoryEntry"}}
        <<: *page
    SourcePage:
      description: A page of sources.
      type: object
      properties:
        items: {description: The sources., type: array, items: {$ref: "#/components/schemas/Source"}}
        <<: *page

    FleetResource:
      description: Which proxies have which contents of one resource, and in which state.
      type: object
      properties:
        <<: [*key, *page]
        states: {description: "The selected proxies, by the resource's state there.", $ref: "#/components/schemas/StateCounts"}
        variantCount: {description: How many different live contents there are., type: integer}
        variants:
          description: The 20 commonest live contents.
          type: array
          items:
            type: object
            properties:
              digest: {description: Of these contents., type: string}
              proxyCount: {description: How many proxies have them., type: integer}
              live: {description: The redacted contents in Envoy's JSON., type: object}
        items: {description: "The resource on each proxy, worst state first.", type: array, items: {$ref: "#/components/schemas/ResourceOnProxy"}}

    ProblemDetails:
      description: An error, as in RFC 9457.
      type: object
      properties:
        type: {description: Always `about:blank`., type: string}
        title: {description: The name of the HTTP status., type: string}
        status: {description: The HTTP status., type: integer}
        detail: {description: "What was wrong, and what was expected.", type: string}
