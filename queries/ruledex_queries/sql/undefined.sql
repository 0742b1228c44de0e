-- What is referred to and never defined?
-- The names that current entries list and that no source defines, the most used first.
-- @game? Only this game, such as heresy3.

select min(u.name) as name, u.type, count(distinct e.id) as entries, e.game, min(e.name) as example
from unresolved u cross join entries e on e.id = u.source_id
where e.status = 'current' and :game in ('', e.game)
group by e.game, u.type,
    lower(rtrim(replace(replace(u.name, coalesce(u.parameter, ''), ''), '(', ''), ' )-'))
order by entries desc, e.game, name
