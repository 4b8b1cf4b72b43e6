-- The searched pairs of the blocks that are left, by their new names.
with renamed as (
    select tiles.hit_set, coalesce(queries.name, query_block) as query_block,
        coalesce(subjects.name, subject_block) as subject_block
    from store.search_tiles as tiles
    left join shrunk as queries on queries.hit_set = tiles.hit_set and queries.block = query_block
    left join shrunk as subjects on subjects.hit_set = tiles.hit_set and subjects.block = subject_block
)

from renamed
semi join (select hit_set, block as query_block from blocks_left) using (hit_set, query_block)
semi join (select hit_set, block as subject_block from blocks_left) using (hit_set, subject_block)
