-- name: user
-- Tables not named here or below follow by cascade.
WITH
    turns AS (DELETE FROM turns WHERE user_id = %(user)s RETURNING 1),
    facts AS (DELETE FROM facts WHERE user_id = %(user)s RETURNING merged_into),
    entities AS (DELETE FROM entities WHERE user_id = %(user)s RETURNING merged_into),
    dead_letters AS (DELETE FROM dead_letters WHERE user_id = %(user)s RETURNING 1),
    tombstones AS (DELETE FROM tombstones WHERE user_id = %(user)s),
    entity_types AS (DELETE FROM entity_types WHERE user_id = %(user)s),
    attributes AS (DELETE FROM attributes WHERE user_id = %(user)s)
SELECT
    (SELECT count(*) FROM turns) AS turns,
    (SELECT count(*) FROM facts WHERE merged_into IS NULL) AS facts,
    (SELECT count(*) FROM entities WHERE merged_into IS NULL) AS entities,
    (SELECT count(*) FROM dead_letters) AS dead_letters;

-- name: user_containers
-- After `user`, which removes the rows that point at these.
WITH
    assignments AS (DELETE FROM assignments WHERE user_id = %(user)s),
    conversations AS (DELETE FROM conversations WHERE user_id = %(user)s RETURNING 1),
    channels AS (DELETE FROM channels WHERE user_id = %(user)s RETURNING 1),
    marked AS (UPDATE users SET name = NULL, erased_at = clock_timestamp() WHERE id = %(user)s)
SELECT (SELECT count(*) FROM conversations) AS conversations, (SELECT count(*) FROM channels) AS channels;
