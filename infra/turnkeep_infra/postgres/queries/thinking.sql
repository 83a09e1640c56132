-- A view is a list of channels, or null for all of them.

-- name: entities
-- The user and those that a fact in the view mentions, with the number of facts outside the trash.
WITH mentioned AS (
    SELECT id, count(*) FILTER (WHERE NOT hidden) AS facts FROM (
        SELECT unnest(entity_ids) AS id, hidden FROM facts
        WHERE user_id = %(user)s AND merged_into IS NULL AND (%(channels)s::uuid[] IS NULL OR channel_id = ANY(%(channels)s))
    ) pairs GROUP BY id
)
SELECT e.id, e.name, e.aliases, e.roles, e.type, e.base_type, e.is_user, coalesce(m.facts, 0) AS facts,
    e.trashed_at IS NOT NULL OR coalesce(m.facts = 0, false) AS trashed, m.id IS NOT NULL AS in_view
FROM entities e LEFT JOIN mentioned m USING (id)
WHERE e.user_id = %(user)s AND e.merged_into IS NULL AND (m.id IS NOT NULL OR e.is_user)
ORDER BY m.facts DESC NULLS LAST, e.number;

-- name: facts_of_entity
-- Of every status but trashed: those that mention it, and for a concept, its members.
SELECT id FROM facts f
WHERE id = ANY(ARRAY(
    SELECT id FROM facts WHERE entity_ids @> ARRAY[%(entity)s::uuid]
    UNION SELECT fact_id FROM concept_members WHERE entity_id = %(entity)s
)) AND NOT hidden AND merged_into IS NULL AND (%(channels)s::uuid[] IS NULL OR channel_id = ANY(%(channels)s))
ORDER BY f.importance * fact_weight(f, %(now)s, %(half_life)s) DESC, f.valid_from DESC, f.number;

-- name: claims
SELECT f.id, c.body, c.owner_id, f.entity_ids, f.validity, f.superseded_by, f.confidence, f.ended_at
FROM facts f JOIN claims c ON c.id = f.claim_id
WHERE f.id = ANY(ARRAY(
    SELECT unnest(%(ids)s::uuid[])
    UNION SELECT fact_id FROM claims WHERE owner_id = ANY(%(owners)s) AND attribute = ANY(%(attributes)s)
    UNION SELECT fact_id FROM claims WHERE owner_id = ANY(%(owners)s) AND ending_terms IS NOT NULL
)) AND f.user_id = %(user)s AND NOT f.hidden AND f.merged_into IS NULL
  AND (%(channels)s::uuid[] IS NULL OR f.channel_id = ANY(%(channels)s))
ORDER BY f.number;

-- name: closest
WITH vectors AS MATERIALIZED (
    SELECT f.id, e.vector FROM facts f JOIN embeddings e ON e.item_id = f.claim_id AND e.model = %(model)s
    WHERE f.id = ANY(%(a)s::uuid[] || %(b)s::uuid[])
)
SELECT a.id AS a, b.id AS b, -(a.vector <#> b.vector) AS similarity FROM vectors a, vectors b
WHERE a.id = ANY(%(a)s) AND b.id = ANY(%(b)s) ORDER BY 3 DESC, 1, 2 LIMIT 1;

-- name: without_concept
-- The latest standing facts and sections that name no concept, and were in no cluster that has been dealt with.
WITH concepts AS (SELECT ARRAY(SELECT id FROM entities WHERE user_id = %(user)s AND base_type = 'concept') AS ids)
SELECT * FROM (
    (
        SELECT 'fact' AS kind, f.id AS key, f.id::text AS id, c.body ->> 'text' AS text, c.id AS embedded, c.turn_id
        FROM facts f JOIN claims c ON c.id = f.claim_id, concepts
        WHERE f.user_id = %(user)s AND f.merged_into IS NULL AND NOT f.hidden AND f.archived_at IS NULL
          AND f.validity = 'holds' AND f.channel_id = ANY(%(channels)s) AND NOT f.entity_ids && concepts.ids
          AND NOT EXISTS (SELECT FROM concept_members WHERE item_id = f.id)
        ORDER BY f.number DESC LIMIT %(limit)s
    ) UNION ALL (
        SELECT 'section', t.id, t.name, t.content, t.id, t.id
        FROM documents d JOIN turns t ON t.conversation_id = d.conversation_id, concepts
        WHERE d.user_id = %(user)s AND t.trashed_at IS NULL AND t.channel_id = ANY(%(channels)s)
          AND NOT EXISTS (SELECT FROM concept_members WHERE item_id = t.id)
          AND NOT EXISTS (
              SELECT FROM claims c JOIN facts f ON f.id = c.fact_id WHERE c.turn_id = t.id AND f.entity_ids && concepts.ids
          )
        ORDER BY t.number DESC LIMIT %(limit)s
    )
) items, LATERAL (SELECT vector FROM embeddings WHERE item_id = embedded AND model = %(model)s AND chunk = 0) e;

-- name: members
SELECT id::text AS name, id AS fact_id, NULL::uuid AS turn_id FROM facts
WHERE id = ANY(%(ids)s) AND user_id = %(user)s AND merged_into IS NULL
UNION ALL SELECT name, NULL, id FROM turns WHERE id = ANY(%(ids)s) AND user_id = %(user)s;

-- name: add_members
INSERT INTO concept_members
SELECT %(user)s, coalesce(fact_id, turn_id), fact_id, turn_id, %(entity)s FROM jsonb_populate_recordset(NULL::concept_members, %(rows)s)
ON CONFLICT (item_id) DO UPDATE SET entity_id = excluded.entity_id;

-- name: changes
SELECT id FROM facts
WHERE user_id = %(user)s AND merged_into IS NULL AND NOT hidden AND known_from >= %(since)s
  AND (%(channels)s::uuid[] IS NULL OR channel_id = ANY(%(channels)s))
ORDER BY known_from DESC, number DESC LIMIT %(limit)s;

-- name: links
SELECT fact_id, other_id FROM fact_links WHERE user_id = %(user)s AND origin <> 'removed'
ORDER BY similarity DESC NULLS FIRST, 1, 2;

-- name: merges
SELECT e.id, e.merged_into AS into, kept.name AS into_name, e.chosen_name, a.reference
FROM entities e JOIN entities kept ON kept.id = e.merged_into JOIN assignments a ON a.id = e.anchor_id
WHERE e.user_id = %(user)s AND kept.trashed_at IS NULL ORDER BY e.version DESC LIMIT 1000;
