hints:
  - |
    Every push needs its pop on both vector cores, so copy the cube's `for` line, with `out` for
    `x`. Before the loop, make a PTO_VEC tile of f32, HALF x N.
  - |
    The body is TPOP(fifo, half, PTO_SPLIT_ROWS), a TEXP and a TSTORE.
  - |
    If the two vector cores race on `out`, they store to the same rows. This core's rows start at
    row + get_subblockid() * HALF.
