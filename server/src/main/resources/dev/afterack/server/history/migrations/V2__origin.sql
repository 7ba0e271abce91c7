-- A new store counts on from the microsecond of its creation. A reader that resumes with an id
-- from another store then falls outside this one's ids, and can be told so.

INSERT INTO counter (name, last_id)
  SELECT 'origin',
    CASE WHEN last_id = 0 THEN CAST(EXTRACT(EPOCH FROM CURRENT_TIMESTAMP) * 1000000 AS BIGINT) ELSE 0 END
  FROM counter WHERE name = 'transition';

UPDATE counter SET last_id = (SELECT last_id FROM counter WHERE name = 'origin')
  WHERE name = 'transition' AND last_id = 0;
