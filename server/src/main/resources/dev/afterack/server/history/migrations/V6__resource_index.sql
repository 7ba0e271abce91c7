-- First, since taking its stronger lock later could deadlock with an older replica.
DROP INDEX IF EXISTS transition_by_name;

-- A resource's transitions lie all over the table. With these columns, counting them reads none.
CREATE INDEX IF NOT EXISTS transition_by_resource
  ON transition (name_hash, id, resource_type, kind, happened_at);
