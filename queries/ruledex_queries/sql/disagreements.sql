-- Where do the sources disagree?
-- Each side of each disagreement about wording, cost or profile. The side that is shown comes first.
-- @name? Only the entries of this name.
-- @field? Only text, cost or profile.
-- @faction? Only what this faction can use.
-- @game? Only this game, such as heresy3.

with wanted as (
    select id from entries
    where :game in ('', game)
    and (id = :name or name = :name collate nocase or key = replace(replace(replace(replace(replace(
        lower(:name), '(x)', ''), ' ', ''), '-', ''), '''', ''), '’', ''))
)
select e.id, e.name, v.field, iif(v.current, 'shown', null) as shown, s.publisher,
    substr(s.date, 1, 10) as date, e.game, v.value
from versions v
cross join entries e on e.id = v.entry_id
cross join sources s on s.id = v.source_id
where :game in ('', e.game) and lower(:field) in ('', v.field) and (:name = '' or e.id in wanted)
and (:faction = '' or e.id not in (select entry_id from entry_factions) or e.id in (
    select entry_id from entry_factions
    where replace(faction, '’', '') like replace(replace(:faction, '’', ''), '''', '') || '%'))
order by e.game, e.key, e.id, v.field, v.current desc, v.rowid
