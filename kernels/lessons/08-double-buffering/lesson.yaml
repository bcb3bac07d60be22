by_hand: true
budget_cycles: 35000
hints:
  - |
    Go in two steps. First make `input` and `result` arrays of two, add `int turn = 0`, and flip it
    with `turn ^= 1` at the end of each round. That is still right, and no faster, because the last
    hand_over still makes each load wait for the store just before it. That line has to go.
  - |
    Two "it is free" flags take its place, each with `turn` as its id. V is the last to use
    input[turn], so that flag goes from V to MTE2. MTE3 is the last to use result[turn], so that one
    goes from MTE3 to V. Wait just before a tile is written, and set just after it was last read.
  - |
    A `deadlock` in the first round: nobody has said that the tiles start free. Call free_both for
    both pairs of pipes before the loop. A `flag` fault at the end: call reclaim_both after it.
  - |
    The body of the loop, in order:
        wait V->MTE2, TLOAD, hand_over MTE2->V,
        wait MTE3->V, bell_curve, set V->MTE2, hand_over V->MTE3,
        TSTORE, set MTE3->V, flip `turn`.
