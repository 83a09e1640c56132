-- A view is a list of channels, or null for all of them.

-- name: entities
-- The user and those that a fact in the view mentions, with the number of facts outside the trash.
WITH mentioned AS (
    SELECT id, count(*) FILTER (WHERE NOT hidden) AS facts, count(trashed_at) AS trashed_facts FROM (
        SELECT unnest(entity_ids) AS id, hidden, trashed_at FROM facts
        WHERE user_id = %(user)s AND merged_into IS NULL AND (%(channels)s::uuid[] IS NULL OR channel_id = ANY(%(channels)s))
    ) pairs GROUP BY id
)
SELECT e.id, e.name, e.aliases, e.roles, e.type, e.base_type, e.is_user, coalesce(m.facts, 0) AS facts,
    e.trashed_at IS NOT NULL OR coalesce(m.facts = 0, false) AS trashed, m.id IS NOT NULL AS in_view,
    e.trashed_at IS NOT NULL AS is_itself_trashed, coalesce(m.trashed_facts, 0) AS trashed_facts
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

-- name: closest_pair
WITH vectors AS MATERIALIZED (
    SELECT f.id, e.vector FROM facts f JOIN embeddings e ON e.item_id = f.claim_id AND e.model = %(model)s
    WHERE f.id = ANY(%(a)s::uuid[] || %(b)s::uuid[])
)
SELECT a.id AS a, b.id AS b, -(a.vector <#> b.vector) AS similarity FROM vectors a, vectors b
WHERE a.id = ANY(%(a)s) AND b.id = ANY(%(b)s) ORDER BY 3 DESC, 1, 2 LIMIT 1;

-- name: changed_facts
SELECT id FROM facts
WHERE user_id = %(user)s AND merged_into IS NULL AND NOT hidden AND known_from >= %(since)s
  AND (%(channels)s::uuid[] IS NULL OR channel_id = ANY(%(channels)s))
ORDER BY known_from DESC, number DESC LIMIT %(limit)s;

-- name: links
SELECT fact_id, other_id FROM fact_links WHERE user_id = %(user)s AND origin <> 'removed'
ORDER BY similarity DESC NULLS FIRST, 1, 2;
