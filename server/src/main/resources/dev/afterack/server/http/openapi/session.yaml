paths:
  /api/v1/session:
    get:
      operationId: getSession
      summary: Who the caller is, and what it may do
      responses:
        "200": {description: The caller., content: {application/json: {schema: {$ref: "#/components/schemas/Session"}}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        default: {$ref: "#/components/responses/Refused"}

components:
  schemas:
    Session:
      description: The caller of this request. The server keeps nothing between requests.
      type: object
      properties:
        via: {description: "How it was let in: without `auth`, by a token, or by a trusted proxy.", type: string, enum: [open, token, proxy]}
        name: {description: "The user, or the token's name.", type: [string, "null"]}
        role: {description: "`silence` may also add and end silences, and `admin` may also reload.", type: string, enum: [read, silence, admin]}
        maySilence: {description: Whether it may add and end silences., type: boolean}
        signOutUrl: {description: Where a trusted proxy ends its user's session., type: [string, "null"]}
