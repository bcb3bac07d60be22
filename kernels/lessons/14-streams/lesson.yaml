budget_cycles: 24000
hints:
  - |
    `project` and `gate` share no tensor, and use different cores. Move one of them to another
    stream; any name will do.
  - |
    Now `combine` races with the launch that you moved. Its own stream orders it after the other
    one. For the one that moved, give `combine` an `after`.
