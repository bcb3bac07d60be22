hints:
  - |
    It takes three instructions and two more tiles. The weights have one value for each column, so
    the first instruction starts with TCOLEXPAND.
  - |
    The sums go in PTO_TILE(PTO_VEC, PTO_F32, ROWS, 1). TROWSUM also wants a scratch tile: make one
    of ROWS x COLS.
  - |
    TCOLEXPANDMUL(data, data, weight_row), then TROWSUM(totals, data, scratch), then TROWEXPANDDIV.
