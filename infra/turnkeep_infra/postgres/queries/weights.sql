-- name: fade
-- Also brings back what has been used since it was archived.
UPDATE facts SET archived_at = CASE WHEN archived_at IS NULL THEN %(now)s END, version = %(version)s
WHERE id = ANY(ARRAY(
    SELECT id FROM facts f
    WHERE user_id = %(user)s AND merged_into IS NULL AND NOT hidden AND validity IN ('holds', 'disputed')
      AND (archived_at IS NULL) = (fact_weight(f, %(now)s, %(half_life)s) < %(least)s)
    LIMIT %(limit)s
))
RETURNING id, entity_ids, archived_at IS NOT NULL AS archived;

-- name: set_weight
UPDATE facts f SET
    strength = least(1, coalesce(%(weight)s::float, %(factor)s::float * fact_weight(f, %(now)s, %(half_life)s) + %(gain)s::float)),
    used_at = %(now)s, recall_count = recall_count + %(uses)s::int, version = %(version)s
WHERE id = ANY(%(ids)s) AND user_id = %(user)s;

-- name: follow_weight
UPDATE facts f
SET archived_at = CASE WHEN fact_weight(f, %(now)s, %(half_life)s) < %(least)s THEN coalesce(archived_at, %(now)s) END
WHERE id = ANY(%(ids)s) AND user_id = %(user)s RETURNING id, entity_ids;

-- name: set_pin_and_privacy
UPDATE facts SET pinned = coalesce(%(pinned)s, pinned), version = %(version)s,
    privacy = CASE WHEN %(set_privacy)s THEN %(privacy)s ELSE privacy END
WHERE id = %(id)s;
