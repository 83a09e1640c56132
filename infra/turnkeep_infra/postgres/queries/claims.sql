-- name: of_turns
SELECT id, turn_id, channel_id, span_start, span_end, attribute, body FROM claims
WHERE turn_id = ANY(%(ids)s) ORDER BY turn_id, span_start, id;

-- name: save
INSERT INTO claims (
    id, user_id, turn_id, channel_id, body, span_start, span_end, attribute, topic, terms, ending_terms,
    borrows, owner_assignment
)
SELECT
    r.id, %(user)s, r.turn_id, (SELECT channel_id FROM turns WHERE id = r.turn_id), r.body, r.span_start,
    r.span_end, r.attribute, r.topic, r.terms, r.ending_terms, r.borrows, r.owner_assignment
FROM jsonb_populate_recordset(NULL::claims, %(rows)s) AS r
ON CONFLICT (id) DO UPDATE SET
    body = excluded.body, span_start = excluded.span_start, span_end = excluded.span_end,
    attribute = excluded.attribute, topic = excluded.topic, terms = excluded.terms,
    ending_terms = excluded.ending_terms, borrows = excluded.borrows, owner_assignment = excluded.owner_assignment;

-- name: delete
WITH vectors AS (DELETE FROM embeddings WHERE item_id = ANY(%(ids)s))
DELETE FROM claims WHERE id = ANY(%(ids)s) RETURNING turn_id;

-- name: drop_mentions
DELETE FROM mentions WHERE claim_id = ANY(%(ids)s) RETURNING assignment_id;

-- name: add_mentions
INSERT INTO mentions SELECT * FROM jsonb_populate_recordset(NULL::mentions, %(rows)s);

-- name: mentioning
SELECT id, turn_id FROM claims
WHERE id = ANY(ARRAY(SELECT claim_id FROM mentions WHERE assignment_id = ANY(%(assignments)s)));

-- name: set_owners
UPDATE claims c SET owner_id = a.entity_id FROM assignments a
WHERE c.id = ANY(%(ids)s) AND a.id = c.owner_assignment AND c.owner_id IS DISTINCT FROM a.entity_id;

-- name: slots_touched
-- The slots whose outcome depends on these claims: their own, those they end, and those a verdict ties them to.
WITH these AS MATERIALIZED (SELECT * FROM claims WHERE id = ANY(%(ids)s) AND owner_id IS NOT NULL)
SELECT channel_id, owner_id, attribute, topic, fact_id FROM these
UNION
SELECT c.channel_id, c.owner_id, c.attribute, c.topic, NULL
FROM these JOIN claims c ON c.terms && these.ending_terms AND c.owner_id = these.owner_id
WHERE these.ending_terms IS NOT NULL AND c.channel_id = these.channel_id
UNION
SELECT c.channel_id, c.owner_id, c.attribute, c.topic, NULL
FROM fact_verdicts v JOIN claims c ON c.id = v.claim_id WHERE v.other_id = ANY(%(ids)s)
UNION
SELECT c.channel_id, c.owner_id, c.attribute, c.topic, NULL
FROM judgements j JOIN claims c ON c.id = j.earlier_id WHERE j.later_id = ANY(%(ids)s) AND j.verdict <> 'stands';

-- name: crowded_slots
SELECT s.slot
FROM jsonb_to_recordset(%(slots)s) AS s(slot int, channel_id uuid, owner_id uuid, attribute text, topic text)
WHERE EXISTS (SELECT FROM claims_in_slot(s.channel_id, s.owner_id, s.attribute, s.topic) OFFSET %(most)s);

-- name: stretch
-- The facts of one crowded slot that a change to these claims and facts can reach, and some beside them.
-- Of a fact that was said many times, and is not itself changed, only the claims at its two ends are given.
WITH members AS MATERIALIZED (
    SELECT id, fact_id, terms FROM claims_in_slot(%(channel)s, %(owner)s, %(attribute)s, %(topic)s)
), known AS MATERIALIZED (
    SELECT id, valid_from, number, superseded_by, maybe_superseded_by, claim_id,
        validity IN ('holds', 'disputed') AND NOT hidden AS stands
    FROM facts WHERE id = ANY(ARRAY(SELECT DISTINCT fact_id FROM members))
), changed AS MATERIALIZED (
    SELECT c.id, c.id IN (SELECT id FROM members) AS is_member, c.ending_terms, t.at,
        least(t.at, (c.body ->> 'occurred_at')::timestamptz) AS valid_from,
        ARRAY(SELECT left(jsonb_array_elements_text(c.body -> 'slot' -> 'value'), 100)) AS value
    FROM claims c JOIN turns t ON t.id = c.turn_id WHERE c.id = ANY(%(claims)s)
), timeline AS MATERIALIZED (
    SELECT id, bool_or(id IS NULL) OVER near AS is_near, bool_or(id IS NULL) OVER beside AS is_beside
    FROM (
        SELECT id, valid_from, number FROM known
        UNION SELECT NULL, unnest(ARRAY[at, valid_from]), NULL FROM changed WHERE is_member
        UNION SELECT NULL, valid_from, NULL FROM facts WHERE id = ANY(%(facts)s)
    ) facts_and_changes
    WINDOW near AS (ORDER BY valid_from, number ROWS BETWEEN 16 PRECEDING AND 16 FOLLOWING),
        beside AS (ORDER BY valid_from, number ROWS BETWEEN 24 PRECEDING AND 24 FOLLOWING)
), standing AS MATERIALIZED (
    SELECT k.id, k.claim_id, k.valid_from, k.number, m.terms FROM known k JOIN members m ON m.id = k.claim_id WHERE stands
), reached AS MATERIALIZED (
    SELECT id FROM timeline WHERE is_near AND id IS NOT NULL
    UNION SELECT id FROM known WHERE ARRAY[id, superseded_by, maybe_superseded_by] && %(facts)s::uuid[]
    UNION SELECT id FROM standing WHERE terms && ARRAY(SELECT unnest(ending_terms) FROM changed)
    UNION SELECT same.id FROM (SELECT DISTINCT value FROM changed WHERE is_member) said, LATERAL (
        SELECT id FROM standing WHERE terms @> said.value ORDER BY valid_from, number LIMIT 8
    ) same
    UNION (
        SELECT s.id FROM standing s JOIN claims c ON c.id = s.claim_id
        WHERE c.body -> 'state' IS DISTINCT FROM 'false' ORDER BY s.valid_from DESC, s.number DESC LIMIT 32
    )
), loaded AS (
    SELECT id FROM reached
    UNION SELECT id FROM timeline WHERE is_beside
    UNION SELECT superseded_by FROM known WHERE id IN (SELECT id FROM reached)
)
SELECT f.id AS fact_id, f.id IN (SELECT id FROM reached) AS is_reached, size.is_long,
    CASE WHEN size.is_long THEN f.claim_ids[:3] || f.claim_ids[cardinality(f.claim_ids) - 2:] || ARRAY(
        SELECT claim_id FROM fact_verdicts WHERE claim_id = ANY(f.claim_ids)
        UNION SELECT earlier_id FROM judgements WHERE earlier_id = ANY(f.claim_ids) AND verdict <> 'stands'
    ) ELSE ARRAY(SELECT id FROM claims WHERE fact_id = f.id) END AS claim_ids
FROM facts f, LATERAL (SELECT cardinality(f.claim_ids) > 12 AND f.id <> ALL(%(facts)s) AS is_long) size
WHERE f.id = ANY(ARRAY(SELECT id FROM loaded INTERSECT SELECT id FROM known))
UNION ALL
SELECT NULL, true, false, ARRAY(SELECT id FROM changed WHERE is_member);

-- name: in_slots
-- The claims of each slot, or just those listed for it, and the owner's claims elsewhere that may end them.
WITH members AS MATERIALIZED (
    SELECT s.slot, c.id, c.channel_id, c.owner_id, c.terms
    FROM jsonb_to_recordset(%(slots)s)
        AS s(slot int, channel_id uuid, owner_id uuid, attribute text, topic text, listed uuid[]),
    LATERAL (
        SELECT * FROM claims_in_slot(s.channel_id, s.owner_id, s.attribute, s.topic) WHERE s.listed IS NULL
        UNION ALL
        SELECT * FROM (SELECT * FROM claims WHERE id = ANY(s.listed) OFFSET 0) listed
        WHERE (channel_id, owner_id, attribute, topic) = (s.channel_id, s.owner_id, s.attribute, coalesce(s.topic, topic))
    ) c
), enders AS MATERIALIZED (
    SELECT id, owner_id, channel_id, ending_terms FROM claims
    WHERE ending_terms IS NOT NULL AND owner_id = ANY(ARRAY(SELECT DISTINCT owner_id FROM members))
), found AS (
    SELECT slot, id, bool_or(member) AS member FROM (
        SELECT slot, id, true AS member FROM members
        UNION ALL
        SELECT m.slot, e.id, false
        FROM (SELECT DISTINCT slot, owner_id, channel_id, unnest(terms) AS term FROM members) m
        JOIN (SELECT id, owner_id, channel_id, unnest(ending_terms) AS term FROM enders) e USING (owner_id, channel_id, term)
    ) both_kinds GROUP BY slot, id
)
SELECT
    found.slot, found.member, c.id, c.turn_id, c.channel_id, c.fact_id, c.body::text, t.at, t.position, t.number,
    t.conversation_id,
    t.trashed_at IS NOT NULL OR EXISTS (SELECT FROM facts WHERE id = c.fact_id AND trashed_at IS NOT NULL)
        OR EXISTS (SELECT FROM turns WHERE id = ANY(c.borrows) AND trashed_at IS NOT NULL) AS trashed,
    (
        SELECT jsonb_object_agg(m.assignment_id, jsonb_build_array(
            (SELECT entity_id FROM assignments WHERE id = m.assignment_id), m.direct
        ))
        FROM mentions m WHERE m.claim_id = c.id
    ) AS entities
FROM found,
LATERAL (SELECT * FROM claims WHERE id = found.id OFFSET 0) c,
LATERAL (SELECT * FROM turns WHERE id = c.turn_id OFFSET 0) t;

-- name: verdicts
-- One that rests on a claim in the trash is set aside with it.
SELECT v.verdict, v.claim_id, v.other_id, v.ended_at, v.judge, o.fact_id AS other_fact
FROM fact_verdicts v LEFT JOIN claims o ON o.id = v.other_id
WHERE v.claim_id = ANY(%(ids)s)
  AND NOT EXISTS (SELECT FROM turns WHERE id = o.turn_id AND trashed_at IS NOT NULL)
  AND NOT EXISTS (SELECT FROM facts WHERE id = o.fact_id AND trashed_at IS NOT NULL)
ORDER BY v.decided_at, v.id;

-- name: attach
UPDATE claims c SET fact_id = r.fact_id
FROM jsonb_to_recordset(%(rows)s) AS r(id uuid, fact_id uuid) WHERE c.id = r.id;

-- name: promoted_and_contested
-- Promoted claims that a new claim in the channel they came from may contradict or end.
SELECT DISTINCT old.id, old.fact_id
FROM claims new JOIN LATERAL (
    SELECT * FROM claims
    WHERE owner_id = new.owner_id AND attribute = new.attribute AND topic = new.topic AND (
        body -> 'negated' IS DISTINCT FROM new.body -> 'negated'
        OR (new.body -> 'slot' ? 'holds' AND body -> 'slot' -> 'value' <> new.body -> 'slot' -> 'value')
    )
    UNION
    SELECT * FROM claims WHERE new.ending_terms IS NOT NULL AND owner_id = new.owner_id AND terms && new.ending_terms
) old ON old.channel_id = %(global)s
WHERE new.id = ANY(%(ids)s) AND new.fact_id IS NULL AND new.channel_id <> %(global)s
  AND (SELECT channel_id FROM turns WHERE id = old.turn_id) = new.channel_id;

-- name: send_home
UPDATE claims c SET channel_id = (SELECT channel_id FROM turns WHERE id = c.turn_id) WHERE id = ANY(%(ids)s);
