budget_cycles: 30000
hints:
  - |
    Take the `return` out. Block b then starts b tiles down, and from each of its tiles it skips
    those of all the other blocks.
  - |
    first = get_block_idx() * TILE_ROWS, and step = get_block_num() * TILE_ROWS.
  - |
    A race between two blocks on `totals` means that the rows are shared out well. Now give the
    TSTORE a third argument, PTO_ATOMIC_ADD.
