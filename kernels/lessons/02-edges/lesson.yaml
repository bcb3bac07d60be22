hints:
  - |
    From `row` on, the tensor has pto_rows(x) - row rows left. If that is less than `rows`, it is
    the piece's height. Columns work the same way.
  - |
    With a smaller window the fault changes from `bounds` to `shape`: a load wants the tile's valid
    region to have the window's size. Make `tile` with pto_valid(room, rows, cols).
