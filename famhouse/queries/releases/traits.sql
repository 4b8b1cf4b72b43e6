-- Each genome's value of each trait.
select genome, null::varchar as protein, trait as item, value from traits
