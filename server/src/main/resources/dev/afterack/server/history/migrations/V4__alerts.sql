-- What the alert engine remembers, as its own JSON.
CREATE TABLE alert_state (
  state_key VARCHAR PRIMARY KEY,
  body      VARCHAR NOT NULL
);

-- Messages that wait. A receiver is known here by its name alone, never by its URL or key.
CREATE TABLE alert_outbox (
  id       VARCHAR PRIMARY KEY,
  place    BIGINT NOT NULL,
  receiver VARCHAR NOT NULL,
  body     VARCHAR NOT NULL
);

-- Severities and codes are words with commas between them; none stands for any.
CREATE TABLE silence (
  id         VARCHAR PRIMARY KEY,
  severities VARCHAR NOT NULL,
  codes      VARCHAR NOT NULL,
  resource   VARCHAR NOT NULL,
  selector   VARCHAR,
  reason     VARCHAR NOT NULL,
  created_by VARCHAR NOT NULL,
  starts_at  TIMESTAMP(6) WITH TIME ZONE NOT NULL,
  ends_at    TIMESTAMP(6) WITH TIME ZONE NOT NULL
);
