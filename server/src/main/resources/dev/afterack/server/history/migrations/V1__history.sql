-- Runs on H2 and PostgreSQL. A released migration is never edited: add another.
--
-- Names can be longer than an index entry, so indexes hold their hashes. Words (kind, type, code)
-- are unconstrained, so that a new one needs no migration.

CREATE TABLE transition (
  id            BIGINT PRIMARY KEY,
  happened_at   TIMESTAMP(6) WITH TIME ZONE NOT NULL,
  proxy_id      VARCHAR NOT NULL,
  proxy_hash    BIGINT NOT NULL,
  kind          VARCHAR NOT NULL,
  resource_type VARCHAR NOT NULL,
  resource_name VARCHAR NOT NULL,
  name_hash     BIGINT NOT NULL,
  code          VARCHAR,
  from_word     VARCHAR,
  to_word       VARCHAR,
  message       VARCHAR NOT NULL,
  version       VARCHAR,
  digest        VARCHAR
);
CREATE INDEX transition_by_time ON transition (happened_at);
CREATE INDEX transition_by_proxy ON transition (proxy_hash, id);
CREATE INDEX transition_by_name ON transition (name_hash, id);

-- A row and not a sequence: its lock makes ids follow the order of commits.
CREATE TABLE counter (
  name    VARCHAR PRIMARY KEY,
  last_id BIGINT NOT NULL
);
INSERT INTO counter (name, last_id) VALUES ('transition', 0);

CREATE TABLE keepsake (
  source_digest   VARCHAR PRIMARY KEY,
  source_key      VARCHAR NOT NULL,
  proxy_id        VARCHAR NOT NULL,
  body            VARCHAR NOT NULL,
  unwatched_since TIMESTAMP(6) WITH TIME ZONE
);
