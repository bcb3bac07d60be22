hints:
  - |
    pto_transposed(weights) is column-major, PTO_DN. The page's table says which layout a load can
    make from that.
  - |
    Loop with k from STEP up to K. The next slice of `a` starts at row 0, column k, and the next of
    `b` at row k, column 0.
  - |
    TMATMUL would throw away the sum so far. In the loop, use TMATMUL_ACC(sum, left, right).
