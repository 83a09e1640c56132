-- The entity, turn or fact whose summary or graph write failed.
ALTER TABLE dead_letters ADD item_id uuid;
