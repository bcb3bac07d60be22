hints:
  - |
    y needs what x got: a PTO_TILE to hold it, and a TLOAD to fill that.
  - |
    TADD(dst, first, second) takes three tiles, and dst may be one of the other two.
    The TSTORE at the end stores `a`, so that is where the sum must go.
