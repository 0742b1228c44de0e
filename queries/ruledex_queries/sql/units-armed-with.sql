-- Which units can carry a weapon with this rule?
-- Each unit, and each weapon of its own or of its options that has the rule.
-- @rule A weapon rule or trait, such as Breaching or Anti-Infantry.
-- @value? Only this value of X or better, such as 5+.
-- @faction? Only what this faction can use.
-- @game? Only this game, such as heresy3.

with typed (key) as (
    select replace(replace(replace(replace(replace(
        lower(:rule), '(x)', ''), ' ', ''), '-', ''), '''', ''), '’', '')
),
armed as (
    select distinct l.source_id as id, r.name as rule, l.parameter, l.context
    from typed, entries r cross join links l on l.target_id = r.id and l.type = 'has'
    where r.kind in ('rule', 'keyword') and :game in ('', r.game)
    and (r.id = :rule or typed.key glob r.key || '*')
    -- The keyword in Anti-Infantry 4+ is part of its X.
    and (r.id = :rule or typed.key in (
        r.key, r.key || replace(lower(rtrim(l.parameter, '0123456789+')), ' ', '')))
    -- A lower roll is better. Any other number is better higher, and a dice counts as 1.
    and case
        when :value = '' or lower(:value) = lower(l.parameter) then 1
        when cast(:value as integer) = 0 then 0
        when l.parameter glob '*[0-9]+'
            then cast(substr(l.parameter, -2) as integer) <= cast(:value as integer)
        else max(cast(l.parameter as integer), 1) >= cast(:value as integer)
    end
)
select u.id, u.name as unit, u.faction, w.name as weapon,
    group_concat(distinct armed.parameter) as value,
    iif(max(l.type = 'equipped_with'), 'equipped', 'option') as how, u.game
from armed
cross join entries w on w.id = armed.id
cross join links l on l.target_id = w.id and l.type in ('equipped_with', 'may_take')
cross join entries u on u.id = l.source_id
where w.kind = 'weapon' and u.kind = 'unit' and u.status = 'current'
and (:faction = '' or u.id not in (select entry_id from entry_factions) or u.id in (
    select entry_id from entry_factions
    where replace(faction, '’', '') like replace(replace(:faction, '’', ''), '''', '') || '%'))
group by u.id, w.id
order by u.game, u.faction, u.key, u.id, w.key
