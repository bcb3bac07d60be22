hints:
  - |
    The formula is TEXP(data, data) and then the end of lesson 5: a TROWSUM and a TROWEXPANDDIV.
  - |
    Each NaN is infinity divided by infinity. Before the TEXP, find each row's greatest value
    with TROWMAX, and take it from the row with TROWEXPANDSUB.
  - |
    Five instructions: TROWMAX, TROWEXPANDSUB, TEXP, TROWSUM, TROWEXPANDDIV. `column` can hold the
    maxima first and the sums later.
