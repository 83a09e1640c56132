-- What callers, and the LLM as a judge, decide about entities and facts.

-- name: entity_with_reference
SELECT e.*, a.reference FROM entities e LEFT JOIN assignments a ON a.id = e.anchor_id
WHERE e.id = %(id)s AND e.user_id = %(user)s;

-- name: assignments_of
SELECT id, reference FROM assignments WHERE entity_id = %(entity)s ORDER BY id;

-- name: all_assignments
SELECT id FROM assignments WHERE user_id = %(user)s;

-- name: drop_entity_verdicts
DELETE FROM entity_verdicts
WHERE (kept_id = ANY(%(these)s) AND other_id = ANY(%(those)s)) OR (kept_id = ANY(%(those)s) AND other_id = ANY(%(these)s));

-- name: add_entity_verdicts
INSERT INTO entity_verdicts (user_id, kept_id, other_id, same, judge, decided_at)
SELECT %(user)s, kept, other, %(same)s, %(judge)s, %(now)s
FROM unnest(%(kept)s::uuid[]) kept, unnest(%(others)s::uuid[]) other;

-- name: merges_into
-- The entities that were merged into this one, the latest by verdict first.
SELECT e.id, e.anchor_id FROM entities e
WHERE e.user_id = %(user)s AND e.merged_into = %(entity)s
ORDER BY (SELECT max(decided_at) FROM entity_verdicts WHERE other_id = e.anchor_id AND same) DESC NULLS LAST, e.number DESC;

-- name: swap_anchors
UPDATE entities SET anchor_id = CASE anchor_id WHEN %(one)s THEN %(other)s::uuid ELSE %(one)s::uuid END
WHERE user_id = %(user)s AND anchor_id IN (%(one)s, %(other)s)
RETURNING anchor_id, chosen_name;

-- name: mentioned_by_fact
SELECT m.assignment_id FROM facts f JOIN mentions m ON m.claim_id = f.claim_id WHERE f.id = %(fact)s AND m.direct;

-- name: drop_verdicts_across_owners
-- Those that settled a clash between two claims which have turned out to be about different entities.
DELETE FROM fact_verdicts v USING claims c, claims o
WHERE v.user_id = %(user)s AND v.verdict <> 'compatible' AND c.id = v.claim_id AND o.id = v.other_id
  AND c.owner_assignment = ANY(%(assignments)s) AND o.owner_assignment = ANY(%(assignments)s)
  AND c.attribute = o.attribute AND c.owner_id <> o.owner_id
RETURNING v.claim_id;

-- name: set_chosen_name_and_type
UPDATE entities SET chosen_name = coalesce(%(name)s, chosen_name), chosen_type = coalesce(%(type)s, chosen_type)
WHERE id = %(id)s;

-- name: set_type
INSERT INTO entity_types VALUES (%(user)s, %(name)s, %(base_type)s)
ON CONFLICT (user_id, name) DO UPDATE SET base_type = excluded.base_type;

-- name: drop_type
DELETE FROM entity_types WHERE user_id = %(user)s AND name = %(name)s;

-- name: assignments_of_type
SELECT id FROM assignments WHERE user_id = %(user)s AND reference ->> 'type' = %(name)s
UNION SELECT anchor_id FROM entities WHERE user_id = %(user)s AND chosen_type = %(name)s;

-- name: set_attribute
INSERT INTO attributes VALUES (%(user)s, %(name)s, %(single)s)
ON CONFLICT (user_id, name) DO UPDATE SET single = excluded.single;

-- name: drop_attribute
DELETE FROM attributes WHERE user_id = %(user)s AND name = %(name)s;

-- name: claims_of_attribute
SELECT id FROM claims WHERE user_id = %(user)s AND attribute = %(name)s;

-- name: stored_fact
SELECT * FROM facts WHERE id = %(id)s;

-- name: add_fact_verdict
INSERT INTO fact_verdicts (id, user_id, verdict, claim_id, other_id, ended_at, judge, decided_at)
VALUES (gen_random_uuid(), %(user)s, %(verdict)s, %(claim)s, %(other)s, %(ended_at)s, %(judge)s, %(now)s);

-- name: named_supersessions
-- Only on a turn's first reading, so that `reprocess` does not undo a later word on the fact.
SELECT old.claim_ids[cardinality(old.claim_ids)] AS ended_claim, c.id AS new_claim, t.at
FROM turns t JOIN claims c ON c.turn_id = t.id
JOIN facts named ON named.id = (t.fact_details ->> 'supersedes')::uuid AND named.user_id = %(user)s
JOIN facts old ON old.id = coalesce(named.merged_into, named.id)
WHERE t.id = ANY(%(turns)s) AND t.version = 0 AND old.validity IN ('holds', 'disputed');

-- name: drop_closing_verdicts
DELETE FROM fact_verdicts WHERE claim_id = ANY(%(claims)s) AND verdict <> 'compatible';

-- name: label_fact
UPDATE facts SET labels = labels || %(labels)s, version = %(version)s WHERE id = %(id)s;

-- name: reviews
SELECT * FROM (
    SELECT id, 'dispute' AS kind, old_id AS first_id, new_id AS second_id, reason, judged
    FROM disputes WHERE user_id = %(user)s
    UNION ALL
    SELECT id, 'merge', first_id, second_id, reason, judged FROM merge_suggestions WHERE user_id = %(user)s
    UNION ALL
    SELECT md5(id::text || maybe_superseded_by)::uuid, 'outdated', id, maybe_superseded_by,
        'a later fact probably outdates it', llm_doubted IS NOT DISTINCT FROM maybe_superseded_by
    FROM facts WHERE user_id = %(user)s AND maybe_superseded_by IS NOT NULL
) review
WHERE id > %(after)s AND (%(id)s::uuid IS NULL OR id = %(id)s) AND kind = ANY(%(kinds)s)
  AND NOT (judged AND %(unjudged)s)
ORDER BY id LIMIT %(limit)s;

-- name: mark_judged
WITH disputes AS (UPDATE disputes SET judged = true WHERE id = %(id)s),
doubts AS (UPDATE facts SET llm_doubted = %(second)s WHERE id = %(first)s AND maybe_superseded_by = %(second)s)
UPDATE merge_suggestions SET judged = true WHERE id = %(id)s;

-- name: links
SELECT CASE fact_id WHEN %(fact)s THEN other_id ELSE fact_id END AS id, origin, similarity FROM fact_links
WHERE (fact_id = %(fact)s OR other_id = %(fact)s) AND origin <> 'removed'
ORDER BY similarity DESC NULLS FIRST, 1;

-- name: set_link
INSERT INTO fact_links (user_id, fact_id, other_id, origin) VALUES (%(user)s, %(fact)s, %(other)s, %(origin)s)
ON CONFLICT (least(fact_id, other_id), greatest(fact_id, other_id)) DO UPDATE SET origin = excluded.origin;

-- name: fact_ids
SELECT id, number FROM facts
WHERE user_id = %(user)s AND number > %(after)s AND merged_into IS NULL ORDER BY number LIMIT %(limit)s;

-- name: turn_ids
SELECT id, number FROM turns
WHERE user_id = %(user)s AND number > %(after)s AND content <> ''
  AND (%(conversation)s::uuid IS NULL OR conversation_id = %(conversation)s)
ORDER BY number LIMIT %(limit)s;

-- name: type_in_use
SELECT EXISTS (SELECT FROM entities WHERE user_id = %(user)s AND type = %(name)s AND merged_into IS NULL);

-- name: merges
SELECT e.id, e.merged_into AS into, kept.name AS into_name, e.chosen_name, a.reference
FROM entities e JOIN entities kept ON kept.id = e.merged_into JOIN assignments a ON a.id = e.anchor_id
WHERE e.user_id = %(user)s AND kept.trashed_at IS NULL ORDER BY e.version DESC LIMIT 1000;
