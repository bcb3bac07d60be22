budget_cycles: 9500
hints:
  - |
    TILE_BYTES is a multiple of 512, so all three tiles start in group 0. Which tiles are read by
    the same instruction?
  - |
    `balance` is read with each of the others, but those two are never read together. So both should
    start in group 8, which is 256 bytes past a multiple of 512. Mind that they do not overlap.
