-- A pinned summary stands aside while a fact that it gives is retracted or in the trash.
-- Its revision then keeps the end of the pin, so that the pin can return with the fact.
ALTER TABLE summary_revisions ADD held_until timestamptz;
CREATE INDEX ON summary_revisions (entity_id) WHERE held_until IS NOT NULL;
