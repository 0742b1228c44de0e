-- What did the build skip or doubt?
-- Each file that could not be read, each warning and each skipped record.
-- @level? Only error, warning or skipped.

select level, file, message
from report
where lower(:level) in ('', level)
order by instr('error warning skipped', level), rowid
