-- Which units have both of these keywords?
-- The units with one keyword, trait, type or rule, or with both of two.
-- @keyword A keyword, trait, type or rule, such as Infantry.
-- @also? A second one, such as Psyker.
-- @faction? Only what this faction can use.
-- @game? Only this game, such as heresy3.

with first as (
    select id from entries
    where :game in ('', game)
    and (id = :keyword or name = :keyword collate nocase or key = replace(replace(replace(replace(replace(
        lower(:keyword), '(x)', ''), ' ', ''), '-', ''), '''', ''), '’', ''))
),
second as (
    select id from entries
    where :game in ('', game)
    and (id = :also or name = :also collate nocase or key = replace(replace(replace(replace(replace(
        lower(:also), '(x)', ''), ' ', ''), '-', ''), '''', ''), '’', ''))
)
select u.id, u.name as unit, u.faction, u.cost as points, iif(u.legends, 'Legends', null) as note,
    u.game
from entries u
where u.kind = 'unit' and u.status = 'current'
and u.id in (select source_id from links where target_id in first and type = 'has')
and (:also = '' or u.id in (select source_id from links where target_id in second and type = 'has'))
and (:faction = '' or u.id not in (select entry_id from entry_factions) or u.id in (
    select entry_id from entry_factions
    where replace(faction, '’', '') like replace(replace(:faction, '’', ''), '''', '') || '%'))
order by u.game, u.faction, u.key, u.id
