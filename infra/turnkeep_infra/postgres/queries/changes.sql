-- name: page
SELECT number, event, at, fact_id FROM fact_changes
WHERE user_id = %(user)s AND number > %(after)s AND (%(channel)s::uuid IS NULL OR channel_id = %(channel)s)
ORDER BY number LIMIT %(limit)s;

-- name: of_lineage
-- Those of a fact, of the facts that led up to it, and of those that followed it.
WITH RECURSIVE earlier AS (
    SELECT %(id)s::uuid AS id
    UNION
    SELECT f.id FROM earlier e JOIN facts f ON f.superseded_by = e.id OR f.merged_into = e.id
), later AS (
    SELECT %(id)s::uuid AS id
    UNION
    SELECT f.superseded_by FROM later l JOIN facts f ON f.id = l.id
)
SELECT number, event, at, fact_id FROM fact_changes
WHERE fact_id = ANY(ARRAY(SELECT id FROM earlier UNION SELECT id FROM later)) AND user_id = %(user)s
  AND number > %(after)s AND (%(channel)s::uuid IS NULL OR channel_id = %(channel)s)
ORDER BY number LIMIT %(limit)s;
