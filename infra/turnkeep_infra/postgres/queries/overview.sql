-- A view is a list of channels, or null for all of them. Only standing facts count.

-- name: facts
SELECT f.id, f.subject_id, f.entity_ids, f.importance, fact_weight(f, %(now)s, %(half_life)s) AS weight,
    coalesce(f.labels ->> 'domain', (SELECT body ->> 'domain' FROM claims WHERE id = f.claim_id), 'general') AS domain
FROM facts f
WHERE f.user_id = %(user)s AND f.merged_into IS NULL AND NOT f.hidden AND f.archived_at IS NULL
  AND f.validity IN ('holds', 'disputed') AND (%(channels)s::uuid[] IS NULL OR f.channel_id = ANY(%(channels)s))
  AND (f.ended_at IS NULL OR f.ended_at > %(now)s)
  AND (%(entity)s::uuid IS NULL OR f.entity_ids @> ARRAY[%(entity)s::uuid])
ORDER BY f.importance * fact_weight(f, %(now)s, %(half_life)s) DESC, f.valid_from DESC, f.number;

-- name: user_entity
SELECT id FROM entities WHERE user_id = %(user)s AND is_user AND merged_into IS NULL;

-- name: facts_version
-- Changes whenever a fact, an entity or a note does, or anything is erased.
SELECT greatest(
    purged_version, notes_version, (SELECT max(version) FROM facts WHERE user_id = users.id),
    (SELECT max(version) FROM entities WHERE user_id = users.id)
) AS version, redis_stale
FROM users WHERE id = %(user)s AND name IS NOT NULL;
