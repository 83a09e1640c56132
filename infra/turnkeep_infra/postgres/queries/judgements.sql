-- Which pairs of claims the judge sees, and what it says of them. Migration 0009 explains lanes.

-- name: leave_lanes
DELETE FROM claim_lanes WHERE claim_id = ANY(%(ids)s);

-- name: enter_lanes
INSERT INTO claim_lanes SELECT lanes.* FROM claims c, lanes_of(c) lanes WHERE c.id = ANY(%(ids)s);

-- name: nearest_earlier
-- For each of these claims, the earlier ones that it might outdate, nearest in meaning first.
SELECT later.item_id AS later_id, near.claim_id AS earlier_id, near.similarity
FROM embeddings later, LATERAL (
    SELECT pool.*, (
        SELECT -(vector <#> later.vector) FROM embeddings
        WHERE item_id = pool.claim_id AND model = %(model)s AND chunk = 0
    ) AS similarity
    FROM (
        SELECT DISTINCT other.claim_id, other.at, other.position, other.number, other.span_start
        FROM claim_lanes own, LATERAL (
            SELECT * FROM claim_lanes
            WHERE lane = own.lane AND (at, position, number) < (own.at, own.position, own.number)
            ORDER BY at DESC, position DESC, number DESC, span_start DESC LIMIT own.reach
        ) other
        WHERE own.claim_id = later.item_id AND other.can_be_outdated
          AND (other.speaker IS NOT DISTINCT FROM own.speaker OR NOT (other.is_personal OR own.is_personal))
    ) pool
    ORDER BY similarity DESC NULLS LAST, at DESC, position DESC, number DESC, span_start DESC LIMIT %(count)s
) near
WHERE later.item_id = ANY(%(ids)s) AND later.model = %(model)s AND later.chunk = 0 AND near.similarity IS NOT NULL
ORDER BY later.item_id, near.similarity DESC, near.at DESC, near.position DESC, near.number DESC, near.span_start DESC;

-- name: followers
-- Other claims, said later but stored before, among whose nearest one of these claims may now be.
SELECT DISTINCT pair.later_id
FROM (
    SELECT DISTINCT own.claim_id AS earlier_id, other.claim_id AS later_id
    FROM claim_lanes own, LATERAL (
        SELECT claim_id FROM claim_lanes
        WHERE lane = own.lane AND (at, position, number) > (own.at, own.position, own.number)
        ORDER BY at, position, number, span_start LIMIT own.reach
    ) other
    WHERE own.claim_id = ANY(%(ids)s) AND own.can_be_outdated AND other.claim_id <> ALL(%(ids)s)
) pair
WHERE (
    SELECT -(a.vector <#> b.vector) FROM embeddings a, embeddings b
    WHERE (a.item_id, a.model, a.chunk) = (pair.earlier_id, %(model)s, 0)
      AND (b.item_id, b.model, b.chunk) = (pair.later_id, %(model)s, 0)
) >= (
    SELECT CASE
        WHEN count(*) >= %(count)s THEN min(similarity)
        WHEN count(*) = 0 THEN %(least_first)s
        ELSE least(min(similarity), %(least_further)s)
    END
    FROM judgements WHERE later_id = pair.later_id
);

-- name: of_later
SELECT later_id, earlier_id, verdict, model, (
    SELECT count(*) = 2 FROM embeddings WHERE item_id IN (later_id, earlier_id) AND model = %(model)s AND chunk = 0
) AS has_vectors
FROM judgements WHERE later_id = ANY(%(ids)s);

-- name: add
INSERT INTO judgements (user_id, later_id, earlier_id, similarity)
SELECT %(user)s, later_id, earlier_id, similarity
FROM jsonb_to_recordset(%(rows)s) AS r(later_id uuid, earlier_id uuid, similarity double precision);

-- name: drop
DELETE FROM judgements j USING jsonb_to_recordset(%(rows)s) AS r(later_id uuid, earlier_id uuid)
WHERE (j.later_id, j.earlier_id) = (r.later_id, r.earlier_id);

-- name: drop_of_claims
DELETE FROM judgements WHERE earlier_id = ANY(%(ids)s) OR later_id = ANY(%(ids)s) RETURNING later_id;

-- name: due
SELECT j.later_id, j.earlier_id, j.ticket, j.similarity, e.body::text AS earlier, l.body::text AS later,
    et.at AS earlier_at, et.speaker IS NOT DISTINCT FROM lt.speaker AS same_speaker
FROM (SELECT * FROM judgements WHERE user_id = %(user)s AND verdict IS NULL ORDER BY ticket LIMIT %(limit)s) j,
LATERAL (SELECT body, turn_id FROM claims WHERE id = j.earlier_id OFFSET 0) e,
LATERAL (SELECT body, turn_id FROM claims WHERE id = j.later_id OFFSET 0) l,
LATERAL (SELECT at, speaker FROM turns WHERE id = e.turn_id OFFSET 0) et,
LATERAL (SELECT speaker FROM turns WHERE id = l.turn_id OFFSET 0) lt;

-- name: finish
-- Returns the earlier claims that may no longer stand.
WITH judged AS (
    UPDATE judgements j SET verdict = r.verdict, reason = r.reason, score = r.score, model = r.model
    FROM jsonb_populate_recordset(NULL::judgements, %(rows)s) r
    WHERE (j.later_id, j.earlier_id, j.ticket) = (r.later_id, r.earlier_id, r.ticket) AND j.verdict IS NULL
    RETURNING j.earlier_id, j.verdict
)
SELECT earlier_id FROM judged WHERE verdict <> 'stands';

-- name: drop_first
DELETE FROM judgements
WHERE user_id = %(user)s AND verdict IS NULL
  AND ticket = (SELECT min(ticket) FROM judgements WHERE user_id = %(user)s AND verdict IS NULL)
RETURNING later_id;

-- name: against
-- The verdicts against these claims. One is set aside while its later claim is in the trash, or was never true.
SELECT j.earlier_id, j.later_id, j.verdict, j.reason, j.score, j.model, l.body::text AS later, l.turn_id,
    l.fact_id AS later_fact, ARRAY(SELECT id FROM claims WHERE fact_id = l.fact_id) AS later_claims,
    t.conversation_id, t.at, t.position, t.number
FROM judgements j,
LATERAL (SELECT * FROM claims WHERE id = j.earlier_id OFFSET 0) e,
LATERAL (SELECT * FROM claims WHERE id = j.later_id OFFSET 0) l,
LATERAL (SELECT * FROM turns WHERE id = l.turn_id OFFSET 0) t
WHERE j.earlier_id = ANY(%(ids)s) AND j.verdict <> 'stands' AND t.trashed_at IS NULL
  AND NOT EXISTS (SELECT FROM facts WHERE id = l.fact_id AND (trashed_at IS NOT NULL OR validity = 'retracted'))
  AND NOT EXISTS (SELECT FROM turns WHERE id = ANY(l.borrows) AND trashed_at IS NOT NULL)
  -- A doubt shows the later fact beside the earlier one, so it must not reach out of its channel.
  AND (j.verdict = 'outdated' OR l.channel_id IN (%(global)s, e.channel_id))
  -- One entity's home or employer says nothing of another's. Speakers may share a thing, such as "our standup".
  AND NOT (
      e.attribute = l.attribute AND e.owner_id <> l.owner_id AND e.body -> 'slot' ? 'holds'
      AND NOT (e.body -> 'slot' -> 'owner' ? 'speaker' AND l.body -> 'slot' -> 'owner' ? 'speaker')
  );

-- name: earlier_claims
SELECT DISTINCT earlier_id FROM judgements WHERE later_id = ANY(%(ids)s) AND verdict <> 'stands';

-- name: entities_in_doubt
-- Those whose summaries may quote one of these facts because it probably outdates one of theirs.
SELECT DISTINCT unnest(entity_ids) FROM facts WHERE maybe_superseded_by = ANY(%(ids)s);
