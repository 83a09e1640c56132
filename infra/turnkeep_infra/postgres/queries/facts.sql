-- name: to_derive
SELECT * FROM facts WHERE id = ANY(%(ids)s) OR merged_into = ANY(%(ids)s) OR anchor_id = ANY(%(claims)s);

-- name: save
INSERT INTO facts (
    id, user_id, anchor_id, claim_id, channel_id, subject_id, object_id, entity_ids, claim_ids, importance,
    confidence, lasting, validity, reason, occurred_at, valid_from, ended_at, superseded_by, hidden, learned_at,
    known_from, retired_at, used_at, archived_at, strength, maybe_superseded_by, version
)
SELECT
    id, %(user)s, anchor_id, claim_id, channel_id, subject_id, object_id, entity_ids, claim_ids, importance,
    confidence, lasting, validity, reason, occurred_at, valid_from, ended_at, superseded_by, hidden, %(now)s,
    known_from, retired_at, used_at, archived_at, strength, maybe_superseded_by, %(version)s
FROM jsonb_populate_recordset(NULL::facts, %(rows)s)
ON CONFLICT (id) DO UPDATE SET
    (anchor_id, merged_into, claim_id, channel_id, subject_id, object_id, entity_ids, claim_ids, importance,
     confidence, lasting, validity, reason, occurred_at, valid_from, ended_at, superseded_by, hidden, known_from,
     retired_at, used_at, archived_at, strength, maybe_superseded_by, version)
  = (excluded.anchor_id, NULL, excluded.claim_id, excluded.channel_id, excluded.subject_id, excluded.object_id,
     excluded.entity_ids, excluded.claim_ids, excluded.importance, excluded.confidence, excluded.lasting,
     excluded.validity, excluded.reason, excluded.occurred_at, excluded.valid_from, excluded.ended_at,
     excluded.superseded_by, excluded.hidden, excluded.known_from, excluded.retired_at, excluded.used_at,
     excluded.archived_at, excluded.strength, excluded.maybe_superseded_by, excluded.version);

-- name: close_versions
INSERT INTO fact_versions
SELECT id, user_id, known_from, %(now)s, validity, occurred_at, valid_from, ended_at, superseded_by
FROM facts WHERE id = ANY(%(ids)s) AND known_from < %(now)s
ON CONFLICT DO NOTHING;

-- name: absorb
UPDATE facts f SET merged_into = r.merged_into, claim_ids = '{}', entity_ids = '{}', maybe_superseded_by = NULL,
    version = %(version)s
FROM jsonb_to_recordset(%(rows)s) AS r(id uuid, merged_into uuid) WHERE f.id = r.id;

-- name: delete
DELETE FROM facts WHERE id = ANY(%(ids)s);

-- name: set_disputes
WITH standing AS (SELECT * FROM jsonb_populate_recordset(NULL::disputes, %(rows)s)),
settled AS (
    DELETE FROM disputes
    WHERE (old_id = ANY(%(facts)s) OR new_id = ANY(%(facts)s)) AND id NOT IN (SELECT id FROM standing)
    RETURNING new_id
), opened AS (
    INSERT INTO disputes (id, user_id, old_id, new_id, reason)
    SELECT id, %(user)s, old_id, new_id, reason FROM standing ON CONFLICT DO NOTHING
    RETURNING new_id
)
SELECT new_id FROM settled UNION SELECT new_id FROM opened;

-- name: link_nearest
-- Among the facts just before it, so that the cost does not grow with the user's history.
INSERT INTO fact_links (user_id, fact_id, other_id, origin, similarity)
WITH new AS MATERIALIZED (
    SELECT f.id, f.number, f.channel_id, e.vector
    FROM facts f JOIN embeddings e ON e.item_id = f.claim_id AND e.model = %(model)s AND e.chunk = 0
    WHERE f.id = ANY(%(ids)s)
), earlier AS MATERIALIZED (
    SELECT f.id, f.number, f.channel_id,
        (SELECT vector FROM embeddings WHERE item_id = f.claim_id AND model = %(model)s AND chunk = 0) AS vector
    FROM facts f
    WHERE f.user_id = %(user)s AND f.number < (SELECT max(number) FROM new) AND f.merged_into IS NULL
    ORDER BY f.number DESC LIMIT %(window)s + cardinality(%(ids)s::uuid[])
)
SELECT %(user)s, new.id, near.id, 'nearest', near.similarity
FROM new, LATERAL (
    SELECT id, -(vector <#> new.vector) AS similarity
    FROM (SELECT * FROM earlier WHERE number < new.number LIMIT %(window)s) recent
    WHERE channel_id IN (new.channel_id, %(global)s) AND vector IS NOT NULL
    ORDER BY 2 DESC, number LIMIT %(count)s
) near
WHERE near.similarity >= %(least)s
ON CONFLICT DO NOTHING
RETURNING fact_id;

-- name: page
SELECT d.*, fact_weight(d.fact, %(now)s, %(half_life)s) AS weight, (SELECT at FROM turns WHERE id = d.turn_id) AS said_at,
    fact_metadata(d.fact, coalesce(%(metadata)s::text, '{}')::jsonb) AS metadata, fact_expiry(d.fact) AS expires_at
FROM fact_details d
WHERE d.user_id = %(user)s
  AND d.number > CASE WHEN %(newest_first)s THEN 0 ELSE %(after)s END
  AND (NOT %(newest_first)s OR %(after)s = 0 OR d.number < %(after)s)
  AND (%(statuses)s::text[] IS NULL OR d.status = ANY(%(statuses)s))
  AND (%(channel)s::uuid IS NULL OR d.channel_id = %(channel)s)
  AND (%(entity)s::uuid IS NULL OR d.entity_ids @> ARRAY[%(entity)s::uuid])
  AND (%(turn)s::uuid IS NULL OR d.id IN (SELECT fact_id FROM claims WHERE turn_id = %(turn)s))
  AND (%(kind)s::text IS NULL OR d.kind = %(kind)s)
  AND (%(domain)s::text IS NULL OR d.domain = %(domain)s)
  AND (%(tag)s::text IS NULL OR d.tags ? %(tag)s)
  AND (%(metadata)s::text IS NULL OR EXISTS (
      SELECT FROM claims c JOIN turns t ON t.id = c.turn_id
      WHERE c.id = ANY((d.fact).claim_ids) AND t.metadata @> %(metadata)s::text::jsonb
  ))
  AND d.confidence >= %(min_confidence)s
ORDER BY CASE WHEN %(newest_first)s THEN -d.number ELSE d.number END LIMIT %(limit)s;

-- name: by_ids
SELECT d.*, fact_weight(d.fact, %(now)s, %(half_life)s) AS weight, (SELECT at FROM turns WHERE id = d.turn_id) AS said_at,
    fact_metadata(d.fact, '{}') AS metadata, fact_expiry(d.fact) AS expires_at
FROM fact_details d WHERE d.id = ANY(%(ids)s) AND d.user_id = %(user)s;

-- name: outdated_by
SELECT id FROM facts
WHERE (superseded_by = %(id)s OR maybe_superseded_by = %(id)s) AND merged_into IS NULL AND NOT hidden ORDER BY number;

-- name: past_their_end
-- Only a passing state has an end while it still stands.
SELECT * FROM facts
WHERE user_id = %(user)s AND merged_into IS NULL AND NOT hidden AND validity IN ('holds', 'disputed')
  AND ended_at <= %(now)s AND (%(ids)s::uuid[] IS NULL OR id = ANY(%(ids)s))
ORDER BY number;

-- name: successor
-- An id stays usable after its fact was found to repeat an older one.
SELECT coalesce(merged_into, id) FROM facts WHERE id = %(id)s AND user_id = %(user)s;

-- name: share_privacy
-- What was marked private stays so when it is said again: in another channel, or beside its twin in the trash.
WITH private AS MATERIALIZED (
    SELECT DISTINCT ON (f.id) f.id, c.owner_id, c.attribute, c.topic, c.body -> 'slot' -> 'value' AS value
    FROM facts f JOIN claims c ON c.fact_id = f.id WHERE f.user_id = %(user)s AND f.privacy = 'private'
), new AS MATERIALIZED (
    SELECT fact_id AS id, owner_id, attribute, topic, body -> 'slot' -> 'value' AS value
    FROM claims WHERE fact_id = ANY(%(ids)s)
)
UPDATE facts SET privacy = 'private', version = %(version)s
WHERE privacy IS NULL AND id IN (
    SELECT new.id FROM new JOIN private USING (owner_id, attribute, topic, value)
    UNION
    SELECT c.fact_id FROM private p JOIN claims c USING (owner_id, attribute, topic)
    WHERE p.id = ANY(%(ids)s) AND c.body -> 'slot' -> 'value' = p.value
);
