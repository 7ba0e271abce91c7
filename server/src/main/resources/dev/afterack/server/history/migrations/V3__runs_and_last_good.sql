-- One row for each unbroken stretch in which one replica ran. What no row covers is a gap.
CREATE TABLE heartbeat (
  replica    VARCHAR NOT NULL,
  started_at TIMESTAMP(6) WITH TIME ZONE NOT NULL,
  beat_at    TIMESTAMP(6) WITH TIME ZONE NOT NULL,
  PRIMARY KEY (replica, started_at)
);

-- Redacted contents, once for all proxies that had them.
CREATE TABLE contents (
  digest     VARCHAR PRIMARY KEY,
  body       VARCHAR NOT NULL,
  characters BIGINT NOT NULL,
  used_at    TIMESTAMP(6) WITH TIME ZONE NOT NULL
);

-- The slot is a digest of the proxy's id and the resource's type and name.
CREATE TABLE last_good (
  slot        VARCHAR PRIMARY KEY,
  digest      VARCHAR NOT NULL,
  version     VARCHAR,
  replaced_at TIMESTAMP(6) WITH TIME ZONE NOT NULL
);
CREATE INDEX last_good_by_time ON last_good (replaced_at);
