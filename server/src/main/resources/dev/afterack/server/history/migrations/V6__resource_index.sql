-- A resource's transitions lie all over the table. With these columns, counting them reads none.
CREATE INDEX transition_by_resource ON transition (name_hash, id, resource_type, kind, happened_at);
DROP INDEX transition_by_name;
