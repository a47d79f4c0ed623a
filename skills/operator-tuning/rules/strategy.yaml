# How scripts/equal.c is built. schemas/strategy.schema.json lists the values that `evolve` may try.
# Each setting reaches the build as STRATEGY_ and its name in capitals. A boolean arrives as 1 or 0.

# Neighbouring elements that are compared for each address that is worked out.
tile_size: 1

# Merge neighbouring axes that broadcast alike, which makes the last axis longer.
collapse_axes: false

# Work out each axis's stride once, and not again for every address.
precompute_strides: false

# Compare floats as integers. That is cheaper, and wrong wherever a NaN or a negative zero occurs.
compare_bits: false
